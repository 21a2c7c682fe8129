// Facts about each of Pac-Man's four directions, then a few about the whole game. One size for every maze.
import type { Board } from '../engine/board.js';
import { DIRECTION_NAMES, type Exits, firstOf } from '../engine/direction.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { hasDot, turningTile } from '../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../engine/state.js';
import { record, validate } from '../validate.js';
import { Corridors, type Lane } from './corridors.js';
import { NoDot, measureDots, mendAround } from './dot-distances.js';
import { type Encoder, type ObservationKind, PACMAN } from './encoder.js';
import { planGhostFeatures } from './ghost-features.js';
import { Far, Full, fraction, least, nearness, oneIfEqual } from './scales.js';
import { Escape, Threats } from './threats.js';

const enum Way {
  Open,
  Heading,
  Dot,
  BestForDot,
  PowerPellet,
  Fruit,
  Prey,
  Ghost,
  GhostAhead,
  Danger,
  Lead,
  Escape,
  Free,
  SafePellet,
  Size,
}
const WAY_NAMES = [
  ...['open', 'heading', 'dot', 'bestForDot', 'powerPellet', 'fruit', 'prey'],
  ...['ghost', 'ghostAhead', 'danger', 'lead', 'escape', 'free', 'safePellet'],
];

const enum Whole {
  Fright = 4 * Way.Size,
  DotsLeft,
  Scatter,
  Reversal,
  Size,
}
const WHOLE_NAMES = ['frightLeft', 'dotsLeft', 'scatter', 'reversalSoon'];

/** A lead of this many steps reads as 1. */
const FULL_LEAD = 8;

/** What all games on one board share. */
interface BoardTables {
  readonly corridors: Corridors;
  /** The distances to dots on a full board. */
  fullBoard?: Uint16Array;
}

/** What is kept up to date for one game. */
interface GameTables {
  corridors: Corridors;
  dots: Uint16Array;
  /** The junctions of the power pellets that are left. */
  pellets: number[];
  /** The directions whose entries are not zeros now. */
  shown: Exits;
}

class FeaturesEncoder implements Encoder {
  private readonly boards = new WeakMap<Board, BoardTables>();
  private readonly games: GameTables[] = [];
  private readonly threats = new Threats();

  constructor(private readonly out: Float32Array) {}

  drawBoard(game: Game, slot: number): void {
    const { board } = game;
    let shared = this.boards.get(board);
    if (shared === undefined) this.boards.set(board, (shared = { corridors: new Corridors(board) }));
    const { corridors } = shared;
    const optional = game.ruleSet.pelletsOptional ? board.pelletTiles.length : 0;
    const isFull = game.state[Field.DotsLeft] === board.dotTiles.length - optional;
    const dots = isFull ? (shared.fullBoard ??= measureDots(game)) : measureDots(game);
    const tables = (this.games[slot] ??= { corridors, dots: dots.slice(), pellets: [], shown: 0 });
    tables.corridors = corridors;
    if (tables.dots.length === dots.length) tables.dots.set(dots);
    else tables.dots = dots.slice();
    listPellets(game, tables.pellets);
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    mendAround(this.games[slot].dots, tile, game.board);
    if (game.board.maze.cells[tile] === Cell.PowerPellet) listPellets(game, this.games[slot].pellets);
  }

  drawActors(game: Game, slot: number): void {
    const { out } = this;
    const { next, exits } = game.board;
    const tables = this.games[slot];
    const first = slot * Whole.Size;
    const tile = turningTile(game);
    tables.corridors.makeRoom();
    this.threats.locate(game, tables.corridors);

    for (let closed = tables.shown & ~exits[tile]; closed !== 0; closed &= closed - 1) {
      const at = first + firstOf(closed) * Way.Size;
      for (let entry = 0; entry < Way.Size; entry++) out[at + entry] = 0;
    }
    tables.shown = exits[tile];
    let nearestDot = NoDot.Distance - 1;
    for (let way = 0; way < 4; way++) {
      const unlessOpen = (~exits[tile] >> way) & 1;
      nearestDot = least(nearestDot, tables.dots[next[tile * 4 + way]] + unlessOpen * NoDot.Distance);
    }
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      const edge = tile * 4 + firstOf(open);
      this.drawFood(game, tables, edge, nearestDot, at);
      this.drawDanger(tables, edge, at);
    }
    this.drawWhole(game, first);
  }

  /** `edge` is `tile * 4 + direction`, for leaving Pac-Man's tile. */
  private drawFood(game: Game, tables: GameTables, edge: number, nearestDot: number, at: number): void {
    const { out } = this;
    const { state, board } = game;
    const { corridors } = tables;
    const lane = corridors.laneAt[edge];
    const steps = corridors.stepsAt[edge];
    const dot = tables.dots[board.next[edge]];
    const fruit =
      state[Field.FruitLeft] > 0 ? stepsTo(board.fruitTile, board, corridors, lane, steps) : Far.Steps;
    const prey = state[Field.FrightLeft] > 0 ? stepsToPrey(game, corridors, lane, steps) : Far.Steps;
    const pellet = stepsToPellet(tables, lane, steps);
    out[at + Way.Open] = 1;
    out[at + Way.Heading] = oneIfEqual(edge & 3, state[Field.Heading]);
    out[at + Way.Dot] = nearness(dot + 1);
    out[at + Way.BestForDot] = oneIfEqual(dot, nearestDot);
    out[at + Way.PowerPellet] = nearness(pellet);
    out[at + Way.Fruit] = nearness(fruit);
    out[at + Way.Prey] = nearness(prey);
  }

  private drawDanger({ corridors, pellets }: GameTables, edge: number, at: number): void {
    const { out, threats } = this;
    threats.lookAlong(corridors, corridors.laneAt[edge], corridors.stepsAt[edge]);
    const { approach, ahead, lead, escape } = threats;
    let safePellet = 0;
    if (escape > 0 && escape < Escape.Steps) {
      for (let index = 0; index < pellets.length; index++)
        if (threats.reached(pellets[index])) safePellet = 1;
    }
    out[at + Way.Ghost] = nearness(approach);
    out[at + Way.GhostAhead] = nearness(ahead);
    out[at + Way.Danger] = approach <= 2 || ahead <= 1 ? 1 : 0;
    out[at + Way.Lead] = fraction(lead, FULL_LEAD);
    out[at + Way.Escape] = escape * (1 / Escape.Steps);
    out[at + Way.Free] = oneIfEqual(escape, Escape.Steps);
    out[at + Way.SafePellet] = safePellet;
  }

  private drawWhole({ state, board, ruleSet }: Game, at: number): void {
    const { out } = this;
    const hasClock = state[Field.PhaseLeft] >= 0 && ruleSet.name === 'classic';
    const reversal = hasClock ? state[Field.PhaseLeft] + state[Field.FrightLeft] + 1 : Far.Steps;
    out[at + Whole.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[at + Whole.DotsLeft] = state[Field.DotsLeft] / board.dotTiles.length;
    out[at + Whole.Scatter] = hasClock ? ~state[Field.Phase] & 1 : 0;
    out[at + Whole.Reversal] = nearness(reversal);
  }
}

function listPellets(game: Game, junctions: number[]): void {
  const { pelletTiles, dotAt } = game.board;
  let count = 0;
  for (let pellet = 0; pellet < pelletTiles.length; pellet++) {
    if (hasDot(game, dotAt[pelletTiles[pellet]])) junctions[count++] = pellet;
  }
  while (junctions.length > count) junctions.pop();
}

// Each of these measures from Pac-Man, who is `steps` from the end of `lane`, without turning back.

function stepsToPellet({ corridors, pellets }: GameTables, lane: Lane, steps: number): number {
  const row = corridors.timesFrom(lane);
  let nearest: number = Far.Steps;
  for (let index = 0; index < pellets.length; index++)
    nearest = least(nearest, corridors.times[row + pellets[index]]);
  return steps + nearest;
}

function stepsTo(goal: Tile, board: Board, corridors: Corridors, lane: Lane, steps: number): number {
  const row = corridors.timesFrom(lane);
  let nearest: number = Far.Steps;
  for (let open = board.exits[goal]; open !== 0; open &= open - 1) {
    const edge = goal * 4 + firstOf(open);
    const goalLane = corridors.laneAt[edge];
    const toEnd = corridors.stepsAt[edge];
    if (goalLane === lane && toEnd < steps) return steps - toEnd;
    nearest = Math.min(
      nearest,
      steps + corridors.times[row + (goalLane >> 2)] + corridors.length[goalLane] - toEnd,
    );
  }
  return nearest;
}

function stepsToPrey(game: Game, corridors: Corridors, lane: Lane, steps: number): number {
  const { state, board } = game;
  let nearest: number = Far.Steps;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    if (state[ghost + Ghost.Mode] !== Mode.Frightened) continue;
    nearest = Math.min(nearest, stepsTo(state[ghost + Ghost.Tile], board, corridors, lane, steps));
  }
  return nearest;
}

export const features: ObservationKind = (settings, context) => {
  validate(record({}), settings, 'option', ['observation']);
  if (context.viewer !== PACMAN) return planGhostFeatures(context.viewer);
  const names = [
    ...DIRECTION_NAMES.flatMap((way) => WAY_NAMES.map((name) => `${way}.${name}`)),
    ...WHOLE_NAMES,
  ];
  return {
    space: { type: 'box', shape: [Whole.Size], dtype: 'float32', low: 0, high: 1, names },
    cacheBytes: ({ width, height }) => 2 * width * height,
    fitsAnyBoard: true,
    createEncoder: (out) => new FeaturesEncoder(out as Float32Array),
  };
};
