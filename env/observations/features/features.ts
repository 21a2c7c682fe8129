// Facts about each of Pac-Man's four directions, then a few about the whole game. One size for every maze.
import { z } from 'zod';
import { type Allocate, allocatePlain } from '../../core/buffers.js';
import { record, validate } from '../../core/validate.js';
import { firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { hasDot, isBoardFull, turningTile } from '../../engine/phases.js';
import { Field } from '../../engine/state.js';
import type { PrefetchList } from '../../wasm/prefetch.js';
import { type Encoder, type ObservationContext, type ObservationKind, PACMAN } from '../encoder.js';
import { Far, Full, fraction, nearness } from '../scales.js';
import { AtlasCache, onlyTableBytes } from './atlas-cache.js';
import { type Atlas, Known } from './atlas.js';
import { NoDot, measureDots, mendDots, nearestAround } from './dot-distances.js';
import { EXTENDED_NAMES } from './extended-layout.js';
import { ExtendedFeatures, extendedBytes } from './extended.js';
import { planGhostFeatures } from './ghost-features.js';
import { LaneSearch } from './lane-search.js';
import { FEATURE_NAMES, Way, Whole } from './layout.js';
import { prefetchAtlases } from './prefetch.js';
import { Prizes } from './prizes.js';
import { Scratch } from './scratch.js';
import { Threats } from './threats.js';

/** What the searches take, which all games share. */
const SEARCH_BYTES_A_TILE = 60;

class FeaturesEncoder implements Encoder {
  readonly perGame: readonly Atlas[];
  private readonly cache: AtlasCache;
  /** Each game's distances to dots. */
  private readonly dots: Uint16Array[];
  /** For each power pellet of the game in hand: 0 if it is still there, and else enough steps to put it out of reach. */
  private pelletHandicaps!: Uint8Array;
  private scratch!: Scratch;
  private prizes!: Prizes;
  private threats!: Threats;
  private extension: ExtendedFeatures | null = null;

  constructor(
    private readonly out: Float32Array,
    /** The entries of one observation. Any past the standard features are the extended ones. */
    private readonly size: number,
    count: number,
    { extent, sharedBoards }: ObservationContext,
    allocate: Allocate,
  ) {
    const tiles = extent.width * extent.height;
    const dots = allocate(Uint16Array, count * tiles);
    this.dots = Array.from({ length: count }, (_, slot) => dots.subarray(slot * tiles, (slot + 1) * tiles));
    this.cache = new AtlasCache(tiles, sharedBoards, allocate);
    this.perGame = this.cache.atlases;
    this.makeRoom(tiles, allocate);
  }

  useBoard({ board }: Game, slot: number): void {
    const tiles = board.exits.length;
    this.cache.assign(slot, board);
    // The maze of a given state can be larger than any of the env's own.
    if (tiles > this.scratch.tiles) this.makeRoom(tiles, allocatePlain);
    if (tiles > this.dots[slot].length) this.dots[slot] = new Uint16Array(tiles);
  }

  /** @outOfLine */
  prefetch(list: PrefetchList, games: readonly Game[], first: number, end: number): void {
    prefetchAtlases(list, games, this.perGame, this.dots, first, end);
  }

  /** @outOfLine */
  drawBoard(game: Game, slot: number): void {
    const atlas = this.perGame[slot];
    const { known, fullDots } = atlas;
    const dots = this.dots[slot].subarray(0, game.board.exits.length);
    if (known[Known.Serial] !== game.board.serial) atlas.describe(game.board, this.scratch);
    const isFull = isBoardFull(game);
    if (isFull && known[Known.HasFullDots]) return dots.set(fullDots.subarray(0, dots.length));
    measureDots(game, dots, this.scratch);
    if (!isFull) return;
    fullDots.set(dots);
    known[Known.HasFullDots] = 1;
  }

  /** @outOfLine */
  eraseDot({ board }: Game, slot: number, tile: Tile): void {
    mendDots(board, this.dots[slot], tile, this.scratch);
  }

  /** @outOfLine */
  drawActors(game: Game, slot: number): void {
    const { out, prizes, pelletHandicaps } = this;
    const { state, board } = game;
    const { exits, next, pelletTiles } = board;
    const atlas = this.perGame[slot];
    const dots = this.dots[slot];
    const first = slot * this.size;
    const tile = turningTile(game);
    const nearestDot = Math.min(nearestAround(board, dots, tile), NoDot.Distance - 1);
    out.fill(0, first, first + Whole.Size);
    for (let pellet = 0; pellet < pelletTiles.length; pellet++)
      pelletHandicaps[pellet] = hasDot(game, atlas.dotOf(board, pellet)) ? 0 : Far.Steps;
    if (atlas.known[Known.RowBytes] === 0 && pelletTiles.length > 0)
      prizes.searchFromPellets(board, atlas, tile, pelletHandicaps);

    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      const edge = tile * 4 + firstOf(open);
      const dot = dots[next[edge]];
      out[at + Way.Open] = 1;
      out[at + Way.Heading] = Number(firstOf(open) === state[Field.Heading]);
      out[at + Way.Dot] = nearness(dot + 1);
      out[at + Way.BestForDot] = Number(dot === nearestDot);
      out[at + Way.PowerPellet] = nearness(
        prizes.stepsToPellet(board, atlas, atlas.legs[edge], pelletHandicaps),
      );
    }
    if (state[Field.FruitLeft] > 0 || state[Field.FrightLeft] > 0)
      prizes.drawFruitAndPrey(game, atlas, tile, first);
    this.threats.draw(game, atlas, tile, first, pelletHandicaps);
    this.drawWhole(game, first);
    if (this.extension !== null) this.extension.draw(game, tile, first + Whole.Size);
  }

  private drawWhole({ state, board, ruleSet }: Game, at: number): void {
    const { out } = this;
    const hasClock = state[Field.PhaseLeft] >= 0 && ruleSet.givesOrders === true;
    const reversal = hasClock ? state[Field.PhaseLeft] + state[Field.FrightLeft] + 1 : Far.Steps;
    out[at + Whole.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[at + Whole.DotsLeft] = state[Field.DotsLeft] / board.dotTiles.length;
    out[at + Whole.FewDots] = nearness(state[Field.DotsLeft]);
    out[at + Whole.Scatter] = hasClock ? ~state[Field.Phase] & 1 : 0;
    out[at + Whole.Reversal] = nearness(Math.min(reversal, Far.Steps));
  }

  private makeRoom(tiles: number, allocate: Allocate): void {
    const search = new LaneSearch(tiles, allocate);
    this.pelletHandicaps = allocate(Uint8Array, tiles);
    this.scratch = new Scratch(tiles, allocate);
    this.prizes = new Prizes(this.out, search, allocate);
    this.threats = new Threats(this.out, search, allocate);
    if (this.size > Whole.Size) this.extension = new ExtendedFeatures(this.out, tiles, allocate);
  }
}

const SETTINGS = record({ extended: z.boolean().default(false) });

export const features: ObservationKind = (settings, context) => {
  const { extended } = validate(SETTINGS, settings, 'option', ['observation']);
  if (context.viewer !== PACMAN) return planGhostFeatures(context);
  const tiles = context.extent.width * context.extent.height;
  const names = extended ? [...FEATURE_NAMES, ...EXTENDED_NAMES] : FEATURE_NAMES;
  return {
    space: { type: 'box', shape: [names.length], dtype: 'float32', low: 0, high: 1, names },
    cacheBytes: ({ width, height }) => 2 * width * height,
    sharedBytes:
      SEARCH_BYTES_A_TILE * tiles +
      (context.sharedBoards === 1 ? onlyTableBytes(tiles) : 0) +
      (extended ? extendedBytes(tiles) : 0),
    fitsAnyBoard: true,
    createEncoder: (out, count, allocate) =>
      new FeaturesEncoder(out as Float32Array, names.length, count, context, allocate),
  };
};
