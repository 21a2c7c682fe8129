// The raw state as floats: Pac-Man, the clocks, each ghost, then a value for each dot.
import { record, validate } from '../core/validate.js';
import { DX, DY } from '../engine/direction.js';
import { type Game, ticksPerTile } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { hasDot } from '../engine/phases.js';
import { Distance, Field, Ghost, type GhostAt, Mode, Order, type Real } from '../engine/state.js';
import { copyPair, copyQuad } from '../wasm/intrinsics.js';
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

// Entries ready to copy, which is several times quicker than making them.
const HEADINGS = Float32Array.from(Array.from(DX, (dx, heading) => [dx, DY[heading]]).flat());
/** Four flags for each `mode * 2 + isWaiting`. */
const MODE_FLAGS = Float32Array.from(
  [Mode.Chase, Mode.Scatter, Mode.Frightened, Mode.Eaten].flatMap((mode) =>
    [false, true].flatMap((isWaiting) => [
      mode === Mode.Scatter,
      mode === Mode.Frightened,
      mode === Mode.Eaten,
      isWaiting,
    ]),
  ),
  Number,
);

class VectorEncoder implements Encoder {
  private readonly fullBoard: Float32Array;
  private readonly dotsAt: number;
  /** Each game's `placesOf`. */
  private readonly places: Float32Array[] = [];
  private readonly placesByWidth = new Map<number, Float32Array>();
  private readonly perDot: Real;

  constructor(
    private readonly out: Float32Array,
    private readonly size: number,
    private readonly context: ObservationContext,
  ) {
    const { extent, viewer } = context;
    this.dotsAt = size - extent.dots;
    this.places.length = out.length / size;
    this.fullBoard = new Float32Array(size).fill(1, this.dotsAt);
    if (viewer !== PACMAN) this.fullBoard[this.dotsAt - extent.ghosts + viewer] = 1;
    this.perDot = 1 / extent.dots;
  }

  get perGame(): unknown[] {
    return this.places;
  }

  useBoard({ board }: Game, slot: number): void {
    this.places[slot] = this.placesOf(board.maze.width);
  }

  drawBoard(game: Game, slot: number): void {
    const { out } = this;
    const at = slot * this.size;
    const dots = at + this.dotsAt;
    const count = game.board.dotTiles.length;
    out.set(this.fullBoard, at);
    if (count < this.context.extent.dots) out.fill(0, dots + count, at + this.size);
    if (game.state[Field.DotsLeft] < count) {
      for (let dot = 0; dot < count; dot++) if (!hasDot(game, dot)) out[dots + dot] = 0;
    }
    out[at + Head.DotsLeft] = game.state[Field.DotsLeft] * this.perDot;
    // The level changes only with a refill, or with a dot under some rules.
    out[at + Head.Level] = fraction(game.state[Field.Level], Full.Level);
  }

  eraseDot({ state, board }: Game, slot: number, tile: Tile): void {
    const { out } = this;
    const at = slot * this.size;
    out[at + this.dotsAt + board.dotAt[tile]] = 0;
    out[at + Head.DotsLeft] = state[Field.DotsLeft] * this.perDot;
    out[at + Head.Level] = fraction(state[Field.Level], Full.Level);
  }

  drawActors(game: Game, slot: number): void {
    const { out } = this;
    const { state, ghostsEnd } = game;
    const places = this.places[slot];
    const headings = HEADINGS;
    const modeFlags = MODE_FLAGS;
    let at = slot * this.size;
    copyPair(places, state[Field.Tile], out, at + Actor.X);
    copyPair(headings, state[Field.Heading], out, at + Actor.Dx);
    if (state[Field.Progress] === 0) out[at + Actor.Progress] = 0;
    else out[at + Actor.Progress] = state[Field.Progress] * (1 / ticksPerTile(game));
    out[at + Head.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[at + Head.Phase] = fraction(state[Field.PhaseLeft], Full.PhaseTicks);
    out[at + Head.Fruit] = fraction(state[Field.FruitLeft], Full.FruitTicks);
    out[at + Head.Lives] = fraction(state[Field.Lives], Full.Lives);

    // Ghosts that take no orders have a timer in that word, which is never -2.
    const waitOrder = game.ruleSet.givesOrders === true ? Order.Wait : -2;
    at += Head.Size;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size, at += GhostEntry.Size) {
      const mode = state[ghost + Ghost.Mode];
      const isWaiting = state[ghost + Ghost.Order] === waitOrder ? 1 : 0;
      copyPair(places, state[ghost + Ghost.Tile], out, at + Actor.X);
      copyPair(headings, state[ghost + Ghost.Heading], out, at + Actor.Dx);
      out[at + Actor.Progress] = fraction(state[ghost + Ghost.Progress], Distance.Tile);
      copyQuad(modeFlags, mode * 2 + isWaiting, out, at + GhostEntry.Scatter);
    }
  }

  /** The x and y of each tile of a maze this wide, as shares of the extent. */
  private placesOf(mazeWidth: number): Float32Array {
    const { width, height } = this.context.extent;
    let places = this.placesByWidth.get(mazeWidth);
    if (places === undefined) {
      places = new Float32Array(2 * mazeWidth * height).map((_, entry) =>
        entry % 2 === 0
          ? ((entry >> 1) % mazeWidth) * (1 / width)
          : Math.floor((entry >> 1) / mazeWidth) * (1 / height),
      );
      this.placesByWidth.set(mazeWidth, places);
    }
    return places;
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
