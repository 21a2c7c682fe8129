import { scramble } from '../../env/engine/chance.js';
import { type ChanceScript, Game } from '../../env/engine/game.js';
import { Field } from '../../env/engine/state.js';

/**
 * Fixes the chance of a planner's copies of a game, as numbered scenarios. A scenario's draws at a tick do not depend on
 * the moves before it, so moves are compared on common random numbers, and backtracking does not draw again.
 */
export class Determinizer implements ChanceScript {
  readonly #key: number;
  #counter = 0;

  /** `bias` turns the true probability of an event into the one to plan with. */
  constructor(
    private readonly root: Game,
    private readonly bias: (probability: number) => number,
  ) {
    this.#key = root.state[Field.RandomLow];
  }

  /** Copies of the root whose chance comes from here. They share one buffer, since making one costs several ticks. */
  copies(count: number): Game[] {
    const { ruleSet, rules, minds, board, state } = this.root;
    const words = new Int32Array(count * state.length);
    const games: Game[] = [];
    for (let at = 0; at < words.length; at += state.length) {
      words.set(state, at);
      const copy = new Game(ruleSet, rules, minds, board, words.subarray(at, at + state.length));
      copy.script = this;
      games.push(copy);
    }
    return games;
  }

  /** Call this before each tick. */
  select(scenario: number, depth: number): void {
    this.#counter = scramble(this.#key ^ ((scenario << 10) + depth));
  }

  pick(count: number): number {
    return Math.floor(this.#draw() * count);
  }

  happens(probability: number): boolean {
    return this.#draw() < this.bias(probability);
  }

  #draw(): number {
    this.#counter = (this.#counter + 1) | 0;
    return (scramble(this.#counter) >>> 8) / 2 ** 24;
  }
}
