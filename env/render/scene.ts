import {
  DIRECTION_NAMES,
  type DirectionName,
  allows,
  isSingle,
  lastOf,
  opposite,
} from '../engine/direction.js';
import { type Game, GhostMotion } from '../engine/game.js';
import { isWaiting } from '../engine/ghosts.js';
import type { Maze, Point } from '../engine/maze.js';
import { targetOf } from '../engine/minds.js';
import {
  OUTCOME_NAMES,
  type OutcomeName,
  cellsOf,
  ghostDetails,
  isMouthOpen,
  pacmanPosition,
  pointAhead,
} from '../engine/pacman-state.js';
import { Distance, Field, Ghost, type GhostAt, Mode, ghostAt } from '../engine/state.js';

/** Positions are in tiles from the top left, with fractions for an actor between two. */
export interface Figure {
  readonly x: number;
  readonly y: number;
  readonly heading: DirectionName;
}

export interface GhostFigure extends Figure {
  /** A frightened ghost is `flashing` on alternate ticks as its fright runs out. An eaten one is only `eyes`. */
  readonly look: 'hunting' | 'frightened' | 'flashing' | 'eyes';
  /** Which ghost it is, from 0 for Blinky. */
  readonly role: number;
  /** The point that its mind is making for, if there is one. It may lie off the board. */
  readonly target: Point | null;
}

/** All that a renderer needs to know of one moment of a game, as plain data. */
export interface Scene {
  /** The same object for as long as the game stays in one maze, so drawings of it can be cached. */
  readonly maze: Maze;
  /** The maze's cells as they are now: an eaten dot or power pellet is floor. */
  readonly cells: Uint8Array;
  readonly pacman: Figure & { readonly mouthOpen: boolean };
  readonly ghosts: readonly GhostFigure[];
  readonly fruit: { readonly x: number; readonly y: number } | null;
  readonly score: number;
  readonly lives: number;
  readonly level: number;
  readonly tick: number;
  readonly outcome: OutcomeName;
}

/** Frightened ghosts flash for this many ticks before they turn back. */
const FLASH_TICKS = 12;

function lookOf({ state }: Game, ghost: GhostAt): GhostFigure['look'] {
  const mode = state[ghost + Ghost.Mode];
  if (mode !== Mode.Frightened) return mode === Mode.Eaten ? 'eyes' : 'hunting';
  const left = state[Field.FrightLeft];
  return left <= FLASH_TICKS && left % 2 === 0 ? 'flashing' : 'frightened';
}

/**
 * A slow ghost waits on a tile until it has saved up a step. Drawn within half a tile of it by its progress,
 * it glides instead: from where it came, and then on towards the only way that it can go.
 */
function glidingPosition(game: Game, ghost: GhostAt): Point {
  const { state, board, ruleSet } = game;
  const tile = state[ghost + Ghost.Tile];
  const heading = state[ghost + Ghost.Heading];
  const savesUp = ruleSet.ghostMotion === GhostMotion.SavingUp;
  if (!savesUp || isWaiting(game, ghost) || state[Field.Tick] === 0)
    return ghostDetails(game, ghost).position;
  const offset = Math.min(state[ghost + Ghost.Progress] / Distance.Tile, 1) - 0.5;
  if (offset < 0)
    return pointAhead(game, tile, heading, allows(board.eyeExits[tile], opposite(heading)) ? offset : 0);
  const choices = ruleSet.ghostChoices(game, ghost);
  return choices !== 0 && isSingle(choices)
    ? pointAhead(game, tile, lastOf(choices), offset)
    : pointAhead(game, tile, heading, 0);
}

export function sceneOf(game: Game): Scene {
  const { state, board } = game;
  const [x, y] = pacmanPosition(game);
  return {
    maze: board.lasting().maze,
    cells: cellsOf(game),
    pacman: { x, y, heading: DIRECTION_NAMES[state[Field.Heading]], mouthOpen: isMouthOpen(game) },
    ghosts: board.ghosts.map(({ role }, index) => {
      const ghost = ghostAt(index);
      const [x, y] = glidingPosition(game, ghost);
      const heading = DIRECTION_NAMES[state[ghost + Ghost.Heading]] ?? 'down';
      const target = isWaiting(game, ghost) ? null : targetOf(game, ghost);
      return { x, y, heading, look: lookOf(game, ghost), role, target };
    }),
    fruit: state[Field.FruitLeft] > 0 ? { x: board.x[board.fruitTile], y: board.y[board.fruitTile] } : null,
    score: state[Field.Score],
    lives: state[Field.Lives],
    level: state[Field.Level],
    tick: state[Field.Tick],
    outcome: OUTCOME_NAMES[state[Field.Outcome]],
  };
}
