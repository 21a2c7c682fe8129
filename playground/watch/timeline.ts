import { PacmanGymError } from 'pacman-gym';
import type { Episode, Frame } from './frames.js';

/** Frames are made for this long, and then the page gets a turn. */
const SLICE_MS = 8;
const MAX_BYTES = 400 * 2 ** 20;

/** An episode's frames, made ahead of the viewer so that any of them can be shown. */
export class Timeline {
  readonly frames: Frame[] = [];
  /** For each frame, the sum of the rewards so far. */
  readonly returns: number[] = [];
  /** Whether no more frames will come. */
  isComplete = false;

  constructor(readonly episode: Episode) {}

  /** If it throws, as a damaged replay does, the frames before the fault stay. */
  async fill(signal: AbortSignal): Promise<void> {
    let bytes = 0;
    let sliceEnd = performance.now() + SLICE_MS;
    try {
      for await (const frame of this.episode.frames) {
        if (signal.aborted) return;
        this.frames.push(frame);
        this.returns.push((this.returns.at(-1) ?? 0) + frame.reward);
        if ((bytes += frame.bytes) > MAX_BYTES) {
          throw new PacmanGymError(
            `Only the first ${this.frames.length - 1} steps fit in the page. Use "pacman-gym watch" for the whole game.`,
          );
        }
        if (performance.now() < sliceEnd) continue;
        await new Promise((resolve) => setTimeout(resolve));
        if (signal.aborted) return;
        sliceEnd = performance.now() + SLICE_MS;
      }
    } finally {
      this.isComplete = true;
    }
  }
}
