import type { Game } from '../../env/engine/game.js';
import { forEachOutcome } from '../../env/engine/outcomes.js';
import type { Events } from '../../env/engine/state.js';

const ENOUGH = new Error('Too many outcomes');

/**
 * As `forEachOutcome`, but gives up after `limit` of them and returns false. Each ghost with a choice
 * multiplies their number, so with many ghosts one tick could take for ever.
 */
export function forEachOutcomeUpTo(
  game: Game,
  action: number,
  limit: number,
  visit: (probability: number, events: Events) => void,
): boolean {
  let count = 0;
  try {
    forEachOutcome(game, action, (probability, events) => {
      if (++count > limit) throw ENOUGH;
      visit(probability, events);
    });
    return true;
  } catch (error) {
    if (error !== ENOUGH) throw error;
    return false;
  }
}
