// Starts a game from a `PacManState`.
import { z } from 'zod';
import type { Batch } from '../batch/batch.js';
import type { Lineup } from '../config/lineup.js';
import type { GivenState, Setup } from '../config/setup.js';
import { PacmanGymError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { Mark } from '../engine/board-tables.js';
import type { Board } from '../engine/board.js';
import { Direction } from '../engine/direction.js';
import { extentOfBoard, fitsExtent } from '../engine/extent.js';
import type { Game } from '../engine/game.js';
import { isWaiting } from '../engine/ghosts.js';
import { Cell, type Maze, isFood } from '../engine/maze.js';
import { GHOST_NAMES, type StartState } from '../engine/pacman-state.js';
import { removeDot, startGame } from '../engine/phases.js';
import { Field, Ghost, Order, ghostAt } from '../engine/state.js';
import { mazeFromState } from '../mazes/state-map.js';

/** The `mazeId` of a game whose maze came from a state. */
export const GIVEN_MAZE = -1;

/** A state's lists may be long however small its maze is, so its memory is estimated from its JSON. */
const BYTES_A_CHARACTER = 12;

const count = z.int().min(0).max(1e9).optional();
const COUNTERS = z.object({
  lives: z.int().min(0).max(1e6).optional(),
  points: z.int().min(-1e9).max(1e9).optional(),
  level: z.int().min(0).max(1e9).optional(),
  ballCount: count,
  superTime: z.int().min(0).max(1e6).optional(),
  state: z.enum(['regular', 'super']).optional(),
  ghostCount: z
    .object({ total: count, blinkyCount: count, pinkyCount: count, inkyCount: count, clydeCount: count })
    .optional(),
});

/** A state that has been checked against a batch, and can start any of its games in one variant. */
export class GivenStart {
  /** The state, without the fields that a reset ignores. */
  readonly given: GivenState;
  readonly board: Board;
  private readonly mazeId: number;
  /** The state's own maze and actors. */
  private readonly drawn: Board;
  private readonly counters: z.infer<typeof COUNTERS>;

  constructor(
    private readonly batch: Batch,
    state: StartState,
    private readonly variantId: number,
  ) {
    const { setup } = batch;
    const variant = setup.variants[variantId];
    [this.drawn] = boardsOfStates(batch, [[state, variant.lineup]]);
    this.counters = validate(COUNTERS, state, 'state field');
    const { lives, superTime } = this.counters;
    if (lives === 0 && variant.rules.lives > 0) {
      throw new PacmanGymError('A game cannot start with no lives. Set "lives" to 1 or more.');
    }
    if (
      this.counters.state &&
      superTime !== undefined &&
      (this.counters.state === 'super') !== superTime > 0
    ) {
      throw new PacmanGymError(
        `The state is "${this.counters.state}" with a superTime of ${superTime}. It is "super" just when that is above 0.`,
      );
    }
    const index = findListed(setup, variant.lineup, this.drawn);
    this.mazeId = index < 0 ? GIVEN_MAZE : index;
    this.board = index < 0 ? this.drawn : variant.lineup.board(index);
    const { state: mazeFields, bytes } = setup.givenStates.get(this.drawn) as GivenState;
    this.given = { state: { ...mazeFields, ...this.counters } as StartState, bytes };
    const trial = variant.createGame(this.board);
    this.arrange(trial);
    batch.views[0].plan.checkPosition?.(trial);
  }

  /** Starts a seeded game. */
  start(slot: number): void {
    this.arrange(this.batch.assignEpisode(slot, this.variantId, this.mazeId, this.board));
  }

  private arrange(game: Game): void {
    startGame(game);
    this.setCounters(game);
    for (const tile of this.board.dotTiles) if (this.drawn.dotAt[tile] < 0) removeDot(game, tile);
    // The level and the dots that are left decide how a round starts.
    game.ruleSet.startRound(game);
    this.placeActors(game);
    const { state, superTime } = this.counters;
    const ticks = superTime ?? (state === 'super' ? game.ruleSet.frightTicks?.(game) : 0);
    if (ticks) game.ruleSet.frighten?.(game, ticks);
  }

  private setCounters({ state, rules, board }: Game): void {
    const { lives, points, level, ballCount, ghostCount } = this.counters;
    if (rules.lives > 0) state[Field.Lives] = lives ?? rules.lives;
    state[Field.Score] = points ?? 0;
    state[Field.Level] = level ?? rules.startLevel;
    state[Field.BallCount] = ballCount ?? 0;
    state[Field.Meetings] = ghostCount?.total ?? 0;
    board.ghosts.forEach(({ role }, index) => {
      if (role < GHOST_NAMES.length)
        state[ghostAt(index) + Ghost.Catches] = ghostCount?.[`${GHOST_NAMES[role]}Count`] ?? 0;
    });
  }

  private placeActors(game: Game): void {
    const { state, board } = game;
    state[Field.Tile] = this.drawn.pacman.tile;
    state[Field.Heading] = this.drawn.pacman.heading;
    this.drawn.ghosts.forEach(({ tile, heading }, index) => {
      const ghost = ghostAt(index);
      state[ghost + Ghost.Tile] = tile;
      if (heading !== Direction.None) state[ghost + Ghost.Heading] = heading;
      if (isWaiting(game, ghost) && !(board.marks[tile] & Mark.House))
        state[ghost + Ghost.Order] = Order.Roam;
    });
  }
}

/** Boards for the mazes of some states, if the batch has room for them. */
export function boardsOfStates(batch: Batch, states: readonly [StartState, Lineup][]): Board[] {
  const mazes = states.map(([state]) => mazeFromState(state));
  const texts = states.map(([state]) => JSON.stringify(mazeFieldsOf(state)));
  batch.memory.checkRoom(
    mazes.map(({ width, height, ghosts, cells }) => ({
      width,
      height,
      ghosts: ghosts.length,
      dots: cells.length,
      hasBarriers: false,
    })),
    texts.reduce((sum, text) => sum + BYTES_A_CHARACTER * text.length, 0),
  );
  return texts.map((text, index) => {
    const [, lineup] = states[index];
    const board = checkedBoardOf(batch, mazes[index], lineup);
    // Parsing gives a copy, which the caller's later edits leave alone.
    const state = JSON.parse(text) as StartState;
    batch.setup.givenStates.set(board, { state, bytes: BYTES_A_CHARACTER * text.length });
    return board;
  });
}

/** Refuses a maze that the batch's observations cannot show. */
function checkedBoardOf({ setup, views }: Batch, maze: Maze, lineup: Lineup): Board {
  const plans = views.map(({ plan }) => plan);
  const board = lineup.boardOf({ ...maze, wraps: true });
  const needs = extentOfBoard(board);
  const isNumbered = plans[0].checkPosition !== undefined;
  if (
    isNumbered
      ? findListed(setup, lineup, board) < 0
      : !fitsExtent(needs, setup.extent) && !plans.every((plan) => plan.fitsAnyBoard)
  ) {
    throw new PacmanGymError(
      `The state's maze (${needs.width}x${needs.height}, ${needs.dots} dots, ${needs.ghosts} ghosts) does not fit ` +
        'this env\'s observation. Use "features", or make the env with maze: { text: JSON.stringify(state) }.',
    );
  }
  return board;
}

function mazeFieldsOf({
  pacman,
  blinky,
  pinky,
  inky,
  clyde,
  moreGhosts,
  map,
  doors,
  barriers,
}: StartState): StartState {
  const walls = barriers?.map(({ position, walls }) => ({ position, walls }));
  return { pacman, blinky, pinky, inky, clyde, moreGhosts, map, doors, barriers: walls };
}

/** The id of the env's maze that `drawn` is, with some dots eaten, or -1. Such a game keeps that maze's starts and dots. */
function findListed(setup: Setup, lineup: Lineup, drawn: Board): number {
  if (setup.pool.isGenerated) return -1;
  const roles = ({ ghosts }: Board): string => ghosts.map(({ role }) => role).join();
  return setup.pool.examples.findIndex(
    (maze, id) => isPositionOf(maze, drawn.maze) && roles(lineup.board(id)) === roles(drawn),
  );
}

function isPositionOf(maze: Maze, now: Maze): boolean {
  const isEaten = (cell: Cell, tile: number): boolean => now.cells[tile] === Cell.Floor && isFood(cell);
  return (
    maze.width === now.width &&
    maze.height === now.height &&
    maze.cells.every(
      (cell, tile) =>
        (cell === now.cells[tile] || isEaten(cell, tile)) &&
        (maze.barriers?.[tile] ?? 0) === (now.barriers?.[tile] ?? 0),
    )
  );
}
