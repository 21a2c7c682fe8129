import { scramble } from '../../env/engine/chance.js';
import type { ChanceScript, Game } from '../../env/engine/game.js';
import { Field } from '../../env/engine/state.js';

/**
 * Numbered futures for a planner's copies of a game. A future's luck at a tick does not depend on the moves
 * before it, so moves are compared on the same luck, and backing up in a search does not roll the dice again.
 */
export class Futures implements ChanceScript {
  readonly #key: number;
  #counter = 0;

  /** `oddsOf` turns the true probability of an event into the one to imagine. */
  constructor(
    fork: Game,
    private readonly oddsOf: (probability: number) => number,
  ) {
    this.#key = fork.state[Field.RandomLow];
  }

  /** Call this before each tick. */
  turnTo(future: number, depth: number): void {
    this.#counter = scramble(this.#key ^ ((future << 10) + depth));
  }

  pick(count: number): number {
    return Math.floor(this.#draw() * count);
  }

  happens(probability: number): boolean {
    return this.#draw() < this.oddsOf(probability);
  }

  #draw(): number {
    this.#counter = (this.#counter + 1) | 0;
    return (scramble(this.#counter) >>> 8) / 2 ** 24;
  }
}
