/** Turns one player's key presses, which come at any time, into an action for each tick. */
export class Steering {
  /** The directions that are held down, the latest first. */
  private held: number[] = [];
  /** The latest direction, if no tick has seen it yet. It makes a short tap count. */
  private tapped = 0;
  private latest = 0;

  /** With `keepsMoving`, the latest direction stands after its key is let go. */
  constructor(private readonly keepsMoving: boolean) {}

  press(action: number): void {
    this.release(action);
    this.held.unshift(action);
    this.tapped = this.latest = action;
  }

  release(action: number): void {
    this.held = this.held.filter((other) => other !== action);
  }

  releaseAll(): void {
    this.held = [];
  }

  /** After a death, the way that he was going means nothing. */
  forget(): void {
    this.latest = this.held[0] ?? 0;
    this.tapped = 0;
  }

  /** Of two keys held at a corner, the one that is open wins. */
  take(mask: ArrayLike<number>): number {
    if (this.keepsMoving) return this.latest;
    const wanted = [this.tapped, ...this.held];
    this.tapped = 0;
    return wanted.find((action) => action !== 0 && mask[action]) ?? 0;
  }
}
