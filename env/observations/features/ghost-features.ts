// The `features` of a ghost that a player steers: facts about its four directions, then about itself.
import { type Allocate, allocatePlain } from '../../core/buffers.js';
import { DIRECTION_NAMES, firstOf, opposite } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import { type Tile, isCloser } from '../../engine/grid.js';
import { Field, Ghost, type GhostAt, Mode, ghostAt } from '../../engine/state.js';
import type { Encoder, ObservationContext, ObservationPlan } from '../encoder.js';
import { Far, Full, fraction, nearness } from '../scales.js';
import { DistanceCache, distanceCacheBytes } from './distance-cache.js';

const enum Way {
  Open,
  Heading,
  Pacman,
  Closer,
  Ally,
  PacmanHeading,
  Size,
}
const WAY_NAMES = ['open', 'heading', 'pacman', 'closer', 'ally', 'pacmanHeading'];

export const enum Self {
  Frightened = 4 * Way.Size,
  Eaten,
  Waiting,
  FrightLeft,
  DotsLeft,
  FacingPacman,
  Size,
}
const SELF_NAMES = ['frightened', 'eaten', 'waiting', 'frightLeft', 'dotsLeft', 'facingPacman'];
export const GHOST_FEATURE_NAMES = [
  ...DIRECTION_NAMES.flatMap((way) => WAY_NAMES.map((name) => `${way}.${name}`)),
  ...SELF_NAMES,
];

export class GhostFeaturesEncoder implements Encoder {
  distances: DistanceCache;

  /** Each game has `size` entries of `out`. Any beyond the features are cleared. */
  constructor(
    private readonly out: Float32Array,
    private readonly size: number,
    private readonly ghost: GhostAt,
    tiles: number,
    allocate: Allocate,
  ) {
    this.distances = DistanceCache.sharedBy(allocate, tiles);
  }

  /** The maze of a given state can be larger than any of the env's own. */
  useBoard({ board: { exits } }: Game): void {
    if (exits.length > this.distances.tiles)
      this.distances = DistanceCache.sharedBy(allocatePlain, exits.length);
  }

  drawBoard(): void {}
  eraseDot(): void {}

  /** @outOfLine */
  drawActors(game: Game, slot: number): void {
    const { out, size, ghost } = this;
    const { state, board } = game;
    const first = slot * size;
    out.fill(0, first, first + size);
    // One maze of a list may have fewer ghosts than another.
    if (ghost >= game.ghostsEnd) return;
    const tile = state[ghost + Ghost.Tile];
    const heading = state[ghost + Ghost.Heading];
    const mode = state[ghost + Ghost.Mode];
    for (let open = game.ruleSet.ghostChoices(game, ghost); open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      const next = board.next[tile * 4 + firstOf(open)];
      const row = this.distances.rowOf(board, state[Field.Tile]);
      const { rows } = this.distances;
      out[at + Way.Open] = 1;
      out[at + Way.Heading] = Number(firstOf(open) === heading);
      out[at + Way.Pacman] = nearness(rows[row + next] + 1);
      out[at + Way.Closer] = Number(isCloser(rows[row + next], rows[row + tile]));
      out[at + Way.Ally] = nearness(this.gapToAlly(game, next) + 1);
    }
    out[first + state[Field.Heading] * Way.Size + Way.PacmanHeading] = 1;
    out[first + Self.Frightened] = Number(mode === Mode.Frightened);
    out[first + Self.Eaten] = Number(mode === Mode.Eaten);
    out[first + Self.Waiting] = Number(isWaiting(game, ghost));
    out[first + Self.FrightLeft] =
      mode === Mode.Frightened ? fraction(state[Field.FrightLeft], Full.FrightTicks) : 0;
    out[first + Self.DotsLeft] = state[Field.DotsLeft] / board.dotTiles.length;
    out[first + Self.FacingPacman] = Number(heading === opposite(state[Field.Heading]));
  }

  /** The Manhattan distance to the nearest other ghost, up to `Far.Steps`. */
  private gapToAlly({ state, board, ghostsEnd }: Game, tile: Tile): number {
    const { x, y } = board;
    let gap: number = Far.Steps;
    for (let ally: GhostAt = Field.Ghosts; ally < ghostsEnd; ally += Ghost.Size) {
      const there = state[ally + Ghost.Tile];
      const steps = Math.abs((x[there] - x[tile]) | 0) + Math.abs((y[there] - y[tile]) | 0);
      if (ally !== this.ghost) gap = Math.min(gap, steps);
    }
    return gap;
  }
}

export function planGhostFeatures({ viewer, extent }: ObservationContext): ObservationPlan {
  const tiles = extent.width * extent.height;
  return {
    space: { type: 'box', shape: [Self.Size], dtype: 'float32', low: 0, high: 1, names: GHOST_FEATURE_NAMES },
    cacheBytes: () => 0,
    sharedBytes: distanceCacheBytes(tiles),
    fitsAnyBoard: true,
    createEncoder: (out, _count, allocate) =>
      new GhostFeaturesEncoder(out as Float32Array, Self.Size, ghostAt(viewer), tiles, allocate),
  };
}
