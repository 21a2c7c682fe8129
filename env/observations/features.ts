// Facts about each of Pac-Man's four directions, then a few about the whole game. One size for every maze.
import type { Board } from '../engine/board.js';
import { DIRECTION_NAMES, Direction, allows, lastOf } from '../engine/direction.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { hasDot, turningTile } from '../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../engine/state.js';
import { record, validate } from '../validate.js';
import { Corridors, type Lane } from './corridors.js';
import { NoDot, measureDots, mendAround } from './dot-distances.js';
import { type Encoder, type ObservationKind, PACMAN } from './encoder.js';
import { planGhostFeatures } from './ghost-features.js';
import { Far, Full, fraction, nearness } from './scales.js';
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

class FeaturesEncoder implements Encoder {
  private readonly tables = new WeakMap<Board, BoardTables>();
  private readonly threats = new Threats();
  private readonly corridors: Corridors[] = [];
  private readonly dotDistances: Uint16Array[] = [];

  constructor(private readonly out: Float32Array) {}

  drawBoard(game: Game, slot: number): void {
    const { board } = game;
    let tables = this.tables.get(board);
    if (tables === undefined) this.tables.set(board, (tables = { corridors: new Corridors(board) }));
    this.corridors[slot] = tables.corridors;
    const optional = game.ruleSet.pelletsOptional ? board.pelletTiles.length : 0;
    const isFull = game.state[Field.DotsLeft] === board.dotTiles.length - optional;
    const distances = isFull ? (tables.fullBoard ??= measureDots(game)) : measureDots(game);
    if (this.dotDistances[slot]?.length === distances.length) this.dotDistances[slot].set(distances);
    else this.dotDistances[slot] = distances.slice();
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    mendAround(this.dotDistances[slot], tile, game.board);
  }

  drawActors(game: Game, slot: number): void {
    const { out, threats } = this;
    const { state, board } = game;
    const corridors = this.corridors[slot];
    const dots = this.dotDistances[slot];
    const tile = turningTile(game);
    const exits = board.exits[tile];
    corridors.makeRoom();
    threats.locate(game, corridors);

    let nearestDot = NoDot.Distance - 1;
    for (let open = exits; open !== 0; open &= open - 1) {
      nearestDot = Math.min(nearestDot, dots[board.next[tile * 4 + lastOf(open & -open)]]);
    }
    const first = slot * Whole.Size;
    for (let direction = Direction.Up, at = first; direction < Direction.None; direction++, at += Way.Size) {
      if (!allows(exits, direction)) {
        if (out[at + Way.Open] !== 0) for (let entry = 0; entry < Way.Size; entry++) out[at + entry] = 0;
        continue;
      }
      const lane = corridors.laneAt[tile * 4 + direction];
      const steps = corridors.stepsAt[tile * 4 + direction];
      const dot = dots[board.next[tile * 4 + direction]];
      threats.lookAlong(game, corridors, lane, steps);
      out[at + Way.Open] = 1;
      out[at + Way.Heading] = direction === state[Field.Heading] ? 1 : 0;
      out[at + Way.Dot] = nearness(dot + 1);
      out[at + Way.BestForDot] = dot === nearestDot ? 1 : 0;
      out[at + Way.PowerPellet] = nearness(stepsToPellet(game, corridors, lane, steps));
      out[at + Way.Fruit] =
        state[Field.FruitLeft] > 0 ? nearness(stepsTo(board.fruitTile, board, corridors, lane, steps)) : 0;
      out[at + Way.Prey] =
        state[Field.FrightLeft] > 0 ? nearness(stepsToPrey(game, corridors, lane, steps)) : 0;
      out[at + Way.Ghost] = nearness(threats.approach);
      out[at + Way.GhostAhead] = nearness(threats.ahead);
      out[at + Way.Danger] = threats.approach <= 2 || threats.ahead <= 1 ? 1 : 0;
      out[at + Way.Lead] = fraction(Math.max(threats.lead, 0), FULL_LEAD);
      out[at + Way.Escape] = fraction(threats.escape, Escape.Steps);
      out[at + Way.Free] = threats.escape === Escape.Steps ? 1 : 0;
      out[at + Way.SafePellet] = threats.reachesPellet ? 1 : 0;
    }
    const hasClock = state[Field.PhaseLeft] >= 0 && game.ruleSet.name === 'classic';
    out[first + Whole.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[first + Whole.DotsLeft] = state[Field.DotsLeft] / board.dotTiles.length;
    out[first + Whole.Scatter] = hasClock ? ~state[Field.Phase] & 1 : 0;
    out[first + Whole.Reversal] = hasClock
      ? nearness(state[Field.PhaseLeft] + state[Field.FrightLeft] + 1)
      : 0;
  }
}

// Each of these measures from Pac-Man, who is `steps` from the end of `lane`, without turning back.

function stepsToPellet(game: Game, corridors: Corridors, lane: Lane, steps: number): number {
  const { pelletTiles, dotAt } = game.board;
  const row = corridors.timesFrom(lane);
  let nearest: number = Far.Steps;
  for (let pellet = 0; pellet < pelletTiles.length; pellet++) {
    if (hasDot(game, dotAt[pelletTiles[pellet]])) nearest = Math.min(nearest, corridors.times[row + pellet]);
  }
  return steps + nearest;
}

function stepsTo(goal: Tile, board: Board, corridors: Corridors, lane: Lane, steps: number): number {
  const row = corridors.timesFrom(lane);
  let nearest: number = Far.Steps;
  for (let open = board.exits[goal]; open !== 0; open &= open - 1) {
    const edge = goal * 4 + lastOf(open & -open);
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
