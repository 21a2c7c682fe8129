// The raw state as floats: Pac-Man, the clocks, each ghost, then a value for each dot.
import { DX, DY } from '../engine/direction.js';
import type { Game } from '../engine/game.js';

import type { Tile } from '../engine/grid.js';
import { hasDot } from '../engine/phases.js';
import type { LonelyRules } from '../engine/rules/lonely.js';
import { Distance, Field, Ghost, type GhostAt, Mode, Order, type Real } from '../engine/state.js';
import { record, validate } from '../validate.js';
import { type Encoder, type ObservationContext, type ObservationKind, PACMAN } from './encoder.js';
import { Full, fraction } from './scales.js';

const enum Actor {
  X,
  Y,
  Dx,
  Dy,
  Progress,
}
const ACTOR_NAMES = ['x', 'y', 'dx', 'dy', 'progress'];

const enum Head {
  Fright = Actor.Progress + 1,
  Phase,
  Fruit,
  Lives,
  Level,
  DotsLeft,
  Size,
}
const HEAD_NAMES = ['frightLeft', 'phaseLeft', 'fruitLeft', 'lives', 'level', 'dotsLeft'];

const enum GhostEntry {
  Scatter = Actor.Progress + 1,
  Frightened,
  Eaten,
  Waiting,
  Size,
}
const GHOST_NAMES = [...ACTOR_NAMES, 'scatter', 'frightened', 'eaten', 'waiting'];

export class VectorEncoder implements Encoder {
  private readonly dotsAt: number;
  /** Each column and row as a share of the extent. Copying a float is quicker than making one. */
  private readonly columns: Float32Array;
  private readonly rows: Float32Array;
  private readonly perDot: Real;
  private readonly perTick: Real;

  constructor(
    private readonly out: Float32Array,
    private readonly size: number,
    private readonly context: ObservationContext,
  ) {
    const { extent, rules } = context;
    this.dotsAt = size - extent.dots;
    this.columns = new Float32Array(extent.width).map((_, x) => x * (1 / extent.width));
    this.rows = new Float32Array(extent.height).map((_, y) => y * (1 / extent.height));
    this.perDot = 1 / extent.dots;
    this.perTick = 1 / ((rules as Partial<LonelyRules>).ticksPerTile ?? 1);
  }

  drawBoard(game: Game, slot: number): void {
    const { out, context } = this;
    const at = slot * this.size;
    const dots = at + this.dotsAt;
    const count = game.board.dotTiles.length;
    out.fill(0, at, dots).fill(1, dots, dots + count);
    if (count < context.extent.dots) out.fill(0, dots + count, at + this.size);
    if (game.state[Field.DotsLeft] < count) {
      for (let dot = 0; dot < count; dot++) if (!hasDot(game, dot)) out[dots + dot] = 0;
    }
    if (context.viewer !== PACMAN) out[dots - context.extent.ghosts + context.viewer] = 1;
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    this.out[slot * this.size + this.dotsAt + game.board.dotAt[tile]] = 0;
  }

  drawActors(game: Game, slot: number): void {
    const { out, columns, rows } = this;
    const { state, ghostsEnd } = game;
    const { x, y } = game.board;
    let at = slot * this.size;
    out[at + Actor.X] = columns[x[state[Field.Tile]]];
    out[at + Actor.Y] = rows[y[state[Field.Tile]]];
    out[at + Actor.Dx] = DX[state[Field.Heading]];
    out[at + Actor.Dy] = DY[state[Field.Heading]];
    out[at + Actor.Progress] = state[Field.Progress] * this.perTick;
    out[at + Head.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[at + Head.Phase] = fraction(state[Field.PhaseLeft], Full.PhaseTicks);
    out[at + Head.Fruit] = fraction(state[Field.FruitLeft], Full.FruitTicks);
    out[at + Head.Lives] = fraction(state[Field.Lives], Full.Lives);
    out[at + Head.Level] = fraction(state[Field.Level], Full.Level);
    out[at + Head.DotsLeft] = state[Field.DotsLeft] * this.perDot;

    // Only the arcade's ghosts take orders. Others have a timer in that word, which is never -2.
    const waitOrder = game.ruleSet.isArcade === true ? Order.Wait : -2;
    at += Head.Size;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size, at += GhostEntry.Size) {
      const tile = state[ghost + Ghost.Tile];
      const heading = state[ghost + Ghost.Heading];
      const mode = 1 << state[ghost + Ghost.Mode];
      out[at + Actor.X] = columns[x[tile]];
      out[at + Actor.Y] = rows[y[tile]];
      out[at + Actor.Dx] = DX[heading];
      out[at + Actor.Dy] = DY[heading];
      out[at + Actor.Progress] = fraction(state[ghost + Ghost.Progress], Distance.Tile);
      out[at + GhostEntry.Scatter] = (mode >> Mode.Scatter) & 1;
      out[at + GhostEntry.Frightened] = (mode >> Mode.Frightened) & 1;
      out[at + GhostEntry.Eaten] = mode >> Mode.Eaten;
      out[at + GhostEntry.Waiting] = state[ghost + Ghost.Order] === waitOrder ? 1 : 0;
    }
  }
}

export const vector: ObservationKind = (settings, context) => {
  validate(record({}), settings, 'option', ['observation']);
  const ghosts = Array.from({ length: context.extent.ghosts }, (_, index) => `ghost_${index}`);
  const names = [
    ...ACTOR_NAMES.map((name) => `pacman.${name}`),
    ...HEAD_NAMES,
    ...ghosts.flatMap((ghost) => GHOST_NAMES.map((name) => `${ghost}.${name}`)),
    ...(context.viewer === PACMAN ? [] : ghosts.map((ghost) => `${ghost}.isSelf`)),
  ];
  const size = names.length + context.extent.dots;
  return {
    space: { type: 'box', shape: [size], dtype: 'float32', low: -1, high: 1, names },
    cacheBytes: () => 0,
    fitsAnyBoard: false,
    createEncoder: (out) => new VectorEncoder(out as Float32Array, size, context),
  };
};
