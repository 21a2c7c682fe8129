import { type ChanceScript, type Game, tick } from './game.js';
import type { Events } from './state.js';

/**
 * Counts through every sequence of random choices, as an odometer does. It gains a digit whenever the tick asks for one more.
 * @notCompiled
 */
class OutcomeEnumerator implements ChanceScript {
  probability = 1;
  private readonly choices: number[] = [];
  private readonly counts: number[] = [];
  private asked = 0;

  pick(count: number): number {
    this.probability /= count;
    return this.read(count);
  }

  happens(probability: number): boolean {
    const happened = this.read(2) === 1;
    this.probability *= happened ? probability : 1 - probability;
    return happened;
  }

  /** Turns to the next sequence, and says whether there was one. */
  turn(): boolean {
    const { choices, counts } = this;
    this.asked = 0;
    this.probability = 1;
    while (choices.length > 0 && ++choices[choices.length - 1] === counts[choices.length - 1]) {
      choices.pop();
      counts.pop();
    }
    return choices.length > 0;
  }

  private read(count: number): number {
    if (this.asked === this.choices.length) {
      this.choices.push(0);
      this.counts.push(count);
    }
    return this.choices[this.asked++];
  }
}

/**
 * Plays one tick in every way that chance allows. `visit` sees the game after each, and must not keep it.
 * The probabilities sum to 1, and two ways may lead to the same state. The game ends as it began.
 */
export function forEachOutcome(
  game: Game,
  action: number,
  visit: (probability: number, events: Events) => void,
): void {
  const before = game.state.slice();
  const enumerator = new OutcomeEnumerator();
  try {
    do {
      game.script = enumerator;
      const events = tick(game, action);
      game.script = null;
      visit(enumerator.probability, events);
      game.state.set(before);
    } while (enumerator.turn());
  } finally {
    game.script = null;
    game.state.set(before);
  }
}
