// Facts about each of Pac-Man's four directions, then a few about the whole game. One size for every maze.
import { type Allocate, allocatePlain } from '../../core/buffers.js';
import { firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { isBoardFull, turningTile } from '../../engine/phases.js';
import { Field } from '../../engine/state.js';
import { record, validate } from '../../core/validate.js';
import { AtlasShelf } from './atlas-shelf.js';
import type { Atlas } from './atlas.js';
import { type Leg } from './corridors.js';
import { NoDot, measureDots, mendDots, nearestAround } from './dot-distances.js';
import { type Encoder, type ObservationContext, type ObservationKind, PACMAN } from '../encoder.js';
import { planGhostFeatures } from './ghost-features.js';
import { Far, Full, fraction, nearness } from '../scales.js';
import { LaneSearch } from './lane-search.js';
import { FEATURE_NAMES, Way, Whole } from './layout.js';
import { Prizes } from './prizes.js';
import { Scratch } from './scratch.js';
import { Escape, Threats } from './threats.js';

/** A lead of this many steps reads as 1. */
const FULL_LEAD = 8;

export class FeaturesEncoder implements Encoder {
  readonly shelf: AtlasShelf;
  /** Each game's distances to dots. */
  readonly dots: Uint16Array[];
  private scratch!: Scratch;
  private prizes!: Prizes;
  private threats!: Threats;

  constructor(
    private readonly out: Float32Array,
    count: number,
    { extent, hasOwnBoards, onlyGame }: ObservationContext,
    allocate: Allocate,
  ) {
    const tiles = extent.width * extent.height;
    const dots = allocate(Uint16Array, count * tiles);
    this.dots = Array.from({ length: count }, (_, slot) => dots.subarray(slot * tiles, (slot + 1) * tiles));
    this.shelf = new AtlasShelf(count, tiles, hasOwnBoards, onlyGame() !== null, allocate);
    this.makeRoom(tiles, allocate);
  }

  private makeRoom(tiles: number, allocate: Allocate): void {
    const search = new LaneSearch(tiles, allocate);
    this.scratch = new Scratch(tiles, allocate);
    this.prizes = new Prizes(this.out, search, tiles, allocate);
    this.threats = new Threats(search, allocate);
  }

  get perGame(): unknown[] {
    return this.shelf.atlases;
  }

  useBoard({ board }: Game, slot: number): void {
    this.shelf.assign(slot, board);
    // The maze of a given state can be larger than any of the env's own.
    if (board.exits.length > this.scratch.tiles) this.makeRoom(board.exits.length, allocatePlain);
    if (board.exits.length > this.dots[slot].length) this.dots[slot] = new Uint16Array(board.exits.length);
  }

  drawBoard(game: Game, slot: number): void {
    const { fullDots, hasFullDots } = this.shelf.atlases[slot];
    const dots = this.dots[slot];
    const isKept = !this.shelf.hasOwnBoards && isBoardFull(game);
    if (isKept && hasFullDots[0]) return dots.set(fullDots);
    measureDots(game, dots, this.scratch);
    if (!isKept) return;
    fullDots.set(dots.subarray(0, fullDots.length));
    hasFullDots[0] = 1;
  }

  eraseDot({ board }: Game, slot: number, tile: Tile): void {
    mendDots(board, this.dots[slot], tile, this.scratch);
  }

  drawActors(game: Game, slot: number): void {
    const { out, threats } = this;
    const { exits, next } = game.board;
    const atlas = this.shelf.atlases[slot];
    const dots = this.dots[slot];
    const first = slot * Whole.Size;
    const tile = turningTile(game);
    // This is likely to miss the cache, so it goes first, and the work on the threats hides the wait.
    const nearestDot = Math.min(nearestAround(game.board, dots, tile), NoDot.Distance - 1);
    atlas.travel.prepare();
    // These go before the threats, whose search must be the last.
    this.prizes.draw(game, atlas, tile, first);
    threats.locate(game, atlas, tile);

    for (let closed = ~exits[tile] & 15; closed !== 0; closed &= closed - 1) {
      const at = first + firstOf(closed) * Way.Size;
      for (let entry = 0; entry < Way.Size; entry += 2) out[at + entry] = out[at + entry + 1] = 0;
    }
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      const leg = atlas.corridors.legs[tile * 4 + firstOf(open)];
      const dot = dots[next[tile * 4 + firstOf(open)]];
      out[at + Way.Open] = 1;
      out[at + Way.Heading] = firstOf(open) === game.state[Field.Heading] ? 1 : 0;
      out[at + Way.Dot] = nearness(dot + 1);
      out[at + Way.BestForDot] = dot === nearestDot ? 1 : 0;
      this.drawDanger(atlas, leg, at);
    }
    this.drawWhole(game, first);
  }

  private drawDanger(atlas: Atlas, leg: Leg, at: number): void {
    const { out, threats } = this;
    threats.lookAlong(atlas.corridors, leg);
    const { approach, ahead, lead, escape } = threats;
    const pelletsToTry = escape > 0 && escape < Escape.Steps ? atlas.board.pelletTiles.length : 0;
    let safePellet = 0;
    for (let junction = 0; junction < pelletsToTry; junction++) {
      if (threats.reached(junction) && this.prizes.pelletHandicaps[junction] === 0) safePellet = 1;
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
    const hasClock = state[Field.PhaseLeft] >= 0 && ruleSet.givesOrders === true;
    const reversal = hasClock ? state[Field.PhaseLeft] + state[Field.FrightLeft] + 1 : Far.Steps;
    out[at + Whole.Fright] = fraction(state[Field.FrightLeft], Full.FrightTicks);
    out[at + Whole.DotsLeft] = state[Field.DotsLeft] / board.dotTiles.length;
    out[at + Whole.FewDots] = nearness(state[Field.DotsLeft]);
    out[at + Whole.Scatter] = hasClock ? ~state[Field.Phase] & 1 : 0;
    out[at + Whole.Reversal] = nearness(reversal);
    out[at + Whole.FastGhost] = this.threats.hasFastGhost ? 1 : 0;
  }
}

export const features: ObservationKind = (settings, context) => {
  validate(record({}), settings, 'option', ['observation']);
  if (context.viewer !== PACMAN) return planGhostFeatures(context.viewer);
  return {
    space: { type: 'box', shape: [Whole.Size], dtype: 'float32', low: 0, high: 1, names: FEATURE_NAMES },
    cacheBytes: ({ width, height }) => 2 * width * height,
    fitsAnyBoard: true,
    createEncoder: (out, count, allocate = allocatePlain) =>
      new FeaturesEncoder(out as Float32Array, count, context, allocate),
  };
};
