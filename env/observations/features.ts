// Facts about each of Pac-Man's four directions, then a few about the whole game. One size for every maze.
import { type Allocate, allocatePlain } from '../buffers.js';
import type { Board } from '../engine/board.js';
import { DIRECTION_NAMES, firstOf } from '../engine/direction.js';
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
import { Scratch } from './scratch.js';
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
  FewDots,
  Scatter,
  Reversal,
  FastGhost,
  Size,
}
const WHOLE_NAMES = ['frightLeft', 'dotsLeft', 'fewDots', 'scatter', 'reversalSoon', 'fastGhost'];

/** A lead of this many steps reads as 1. */
const FULL_LEAD = 8;

/** What all games on one board share. */
interface BoardTables {
  readonly corridors: Corridors;
  /** The distances to dots on a full board. */
  fullBoard?: Uint16Array;
}

export class FeaturesEncoder implements Encoder {
  /** Each game's corridors. */
  readonly perGame: Corridors[] = [];
  private readonly boards = new WeakMap<Board, BoardTables>();
  /** Each game's distances to dots. */
  private readonly dots: Uint16Array[];
  private threats: Threats;

  constructor(
    private readonly out: Float32Array,
    count: number,
    tiles: number,
    allocate: Allocate,
  ) {
    const dots = allocate(Uint16Array, count * tiles);
    this.dots = Array.from({ length: count }, (_, slot) => dots.subarray(slot * tiles, (slot + 1) * tiles));
    this.perGame.length = count;
    this.threats = new Threats(new Scratch(tiles));
  }

  drawBoard(game: Game, slot: number): void {
    const { board } = game;
    let shared = this.boards.get(board);
    if (shared === undefined) this.boards.set(board, (shared = { corridors: new Corridors(board) }));
    this.perGame[slot] = shared.corridors;
    const optional = game.ruleSet.pelletsOptional ? board.pelletTiles.length : 0;
    const isFull = game.state[Field.DotsLeft] === board.dotTiles.length - optional;
    const dots = isFull ? (shared.fullBoard ??= measureDots(game)) : measureDots(game);
    // The maze of a given state can be larger than any of the env's own.
    if (dots.length > this.dots[slot].length) this.dots[slot] = new Uint16Array(dots.length);
    if (dots.length > this.threats.scratch.tiles) this.threats = new Threats(new Scratch(dots.length));
    this.dots[slot].set(dots);
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    mendAround(this.dots[slot], tile, game.board, this.threats.scratch);
  }

  drawActors(game: Game, slot: number): void {
    const { out } = this;
    const { next, exits } = game.board;
    const corridors = this.perGame[slot];
    const dots = this.dots[slot];
    const first = slot * Whole.Size;
    const tile = turningTile(game);
    corridors.makeRoom();
    this.threats.locate(game, corridors);

    let nearestDot = NoDot.Distance - 1;
    for (let way = 0; way < 4; way++) {
      const unlessOpen = (~exits[tile] >> way) & 1;
      nearestDot = Math.min(nearestDot, dots[next[tile * 4 + way]] + unlessOpen * NoDot.Distance);
    }
    for (let closed = ~exits[tile] & 15; closed !== 0; closed &= closed - 1) {
      const at = first + firstOf(closed) * Way.Size;
      if (out[at + Way.Open] !== 0) for (let entry = 0; entry < Way.Size; entry++) out[at + entry] = 0;
    }
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      const edge = tile * 4 + firstOf(open);
      out[at + Way.Open] = 1;
      out[at + Way.Heading] = firstOf(open) === game.state[Field.Heading] ? 1 : 0;
      out[at + Way.Dot] = nearness(dots[next[edge]] + 1);
      out[at + Way.BestForDot] = dots[next[edge]] === nearestDot ? 1 : 0;
      this.drawPrizes(game, corridors, corridors.laneAt[edge], corridors.stepsAt[edge], at);
      this.drawDanger(game, corridors, corridors.laneAt[edge], corridors.stepsAt[edge], at);
    }
    this.drawWhole(game, first);
  }

  /** For the exit that puts Pac-Man in `lane`, `steps` from its end. */
  private drawPrizes(game: Game, corridors: Corridors, lane: Lane, steps: number, at: number): void {
    const { out } = this;
    const { state, board } = game;
    const row = corridors.timesFrom(lane, this.threats.scratch);
    let pellet: number = Far.Steps;
    for (let junction = 0; junction < board.pelletTiles.length; junction++) {
      pellet = Math.min(
        pellet,
        corridors.times[row + junction] + (hasPellet(game, junction) ? 0 : Far.Steps),
      );
    }
    let prey: number = Far.Steps;
    const preyEnd = state[Field.FrightLeft] > 0 ? game.ghostsEnd : Field.Ghosts;
    for (let ghost: GhostAt = Field.Ghosts; ghost < preyEnd; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] !== Mode.Frightened) continue;
      prey = Math.min(prey, corridors.stepsTo(state[ghost + Ghost.Tile], lane, steps, row));
    }
    const fruit =
      state[Field.FruitLeft] > 0 ? corridors.stepsTo(board.fruitTile, lane, steps, row) : Far.Steps;
    out[at + Way.PowerPellet] = nearness(steps + pellet);
    out[at + Way.Fruit] = nearness(fruit);
    out[at + Way.Prey] = nearness(prey);
  }

  private drawDanger(game: Game, corridors: Corridors, lane: Lane, steps: number, at: number): void {
    const { out, threats } = this;
    threats.lookAlong(corridors, lane, steps);
    const { approach, ahead, lead, escape } = threats;
    const pelletsToTry = escape > 0 && escape < Escape.Steps ? game.board.pelletTiles.length : 0;
    let safePellet = 0;
    for (let junction = 0; junction < pelletsToTry; junction++) {
      if (threats.reached(junction) && hasPellet(game, junction)) safePellet = 1;
    }
    out[at + Way.Ghost] = nearness(approach);
    out[at + Way.GhostAhead] = nearness(ahead);
    out[at + Way.Danger] = approach <= 2 || ahead <= 1 ? 1 : 0;
    out[at + Way.Lead] = fraction(lead, FULL_LEAD);
    out[at + Way.Escape] = fraction(escape, Escape.Steps);
    out[at + Way.Free] = escape >= Escape.Enough ? 1 : 0;
    out[at + Way.SafePellet] = safePellet;
  }

  private drawWhole({ state, board, ruleSet }: Game, at: number): void {
    const { out } = this;
    const hasClock = state[Field.PhaseLeft] >= 0 && ruleSet.isArcade === true;
    const reversal = hasClock ? state[Field.PhaseLeft] + state[Field.FrightLeft] + 1 : Far.Steps;
    out[at + Whole.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[at + Whole.DotsLeft] = state[Field.DotsLeft] / board.dotTiles.length;
    out[at + Whole.FewDots] = nearness(state[Field.DotsLeft]);
    out[at + Whole.Scatter] = hasClock ? ~state[Field.Phase] & 1 : 0;
    out[at + Whole.Reversal] = nearness(reversal);
    out[at + Whole.FastGhost] = this.threats.hasFastGhost ? 1 : 0;
  }
}

/** The power pellets are the first junctions. */
function hasPellet(game: Game, junction: number): boolean {
  return hasDot(game, game.board.dotAt[game.board.pelletTiles[junction]]);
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
    createEncoder: (out, count, allocate = allocatePlain) =>
      new FeaturesEncoder(out as Float32Array, count, context.extent.width * context.extent.height, allocate),
  };
};
