// Picks the variant and maze of each game's next episode: those given to `setNextEpisodes`, or else a draw from its key.
import type { Setup } from '../config/setup.js';
import { drawVariantId } from '../config/variant.js';
import { drawMazeId } from '../mazes/maze-pool.js';

/** An id that is null is drawn at random. One that is undefined keeps its earlier choice. */
export interface EpisodeChoice {
  readonly variantId?: number | null;
  readonly mazeId?: number | null;
}

const DRAWN = -1;

export class EpisodeSampler {
  private readonly variantIds: Int32Array;
  private readonly mazeIds: Int32Array;

  constructor(
    private readonly setup: Setup,
    count: number,
  ) {
    this.variantIds = new Int32Array(count).fill(DRAWN);
    this.mazeIds = new Int32Array(count).fill(DRAWN);
  }

  variantId(slot: number, keyLow: number, keyHigh: number): number {
    const chosen = this.variantIds[slot];
    return chosen === DRAWN ? drawVariantId(this.setup.variants.length, keyLow, keyHigh) : chosen;
  }

  mazeId(slot: number, keyLow: number, keyHigh: number): number {
    const chosen = this.mazeIds[slot];
    return chosen === DRAWN ? drawMazeId(this.setup.pool, keyLow, keyHigh) : chosen;
  }

  choose(slot: number, { variantId, mazeId }: EpisodeChoice): void {
    if (variantId !== undefined) this.variantIds[slot] = variantId ?? DRAWN;
    if (mazeId !== undefined) this.mazeIds[slot] = mazeId ?? DRAWN;
  }

  /** What has been asked for a game, if anything. */
  choiceOf(slot: number): EpisodeChoice | undefined {
    const [variantId, mazeId] = [this.variantIds[slot], this.mazeIds[slot]].map((id) =>
      id === DRAWN ? null : id,
    );
    return variantId === null && mazeId === null ? undefined : { variantId, mazeId };
  }

  /** A choice holds for one episode. */
  forget(slot: number): void {
    this.variantIds[slot] = this.mazeIds[slot] = DRAWN;
  }
}
