/** A frame that comes later than this slows the game, so that a stall never costs a life. */
const LONGEST_FRAME_MS = 100;

/** Plays animations one after another, with no gap between them. Once `signal` aborts, none ever ends. */
export class Clock {
  isPaused = false;
  /** How far the last animation overran, which the next one begins with. */
  private spare = 0;
  private lastFrame?: number;

  constructor(private readonly signal: AbortSignal) {}

  /** Calls `draw` each frame with the share of the time that has passed, from 0 up to but not 1. */
  async animate(milliseconds: number, draw?: (share: number) => void): Promise<void> {
    let elapsed = this.spare;
    while (elapsed < milliseconds || this.isPaused || this.signal.aborted) {
      if (!this.isPaused && !this.signal.aborted) draw?.(elapsed / milliseconds);
      const passed = await this.nextFrame();
      if (!this.isPaused) elapsed += passed;
    }
    this.spare = elapsed - milliseconds;
  }

  /** Resolves with the milliseconds since the frame before. */
  nextFrame(): Promise<number> {
    return new Promise((resolve) => {
      requestAnimationFrame((now) => {
        if (this.signal.aborted) return;
        resolve(Math.min(now - (this.lastFrame ?? now), LONGEST_FRAME_MS));
        this.lastFrame = now;
      });
    });
  }
}
