// The solver merges states that differ only in their clock and counters. A user's code that read those there would
// make its values wrong, so the reading is an error.
import type { Game } from '../engine/game.js';
import { type PacManState, stateOf } from '../engine/pacman-state.js';
import { Field } from '../engine/state.js';
import { PacmanGymError } from './errors.js';

/** The count of steps that marks a merged state. */
export const MERGED = -1;

function hide<View extends object>({ state }: Game, view: View, name: keyof View & string): View {
  if (state[Field.Steps] !== MERGED) return view;
  return Object.defineProperty(view, name, {
    get() {
      throw new PacmanGymError(
        `Your ghost mind, observation or agent reads "${name}", which solve does not keep track of, so no value ` +
          'would be exact. Do without it, or use evaluate.',
      );
    },
  });
}

/** Where the rules read the score, the solver keeps it. */
export const hideMergedScore = <View extends object>(
  game: Game,
  view: View,
  name: keyof View & string,
): View => (game.ruleSet.readsScore ? view : hide(game, view, name));

/** `stateOf`, for a user's code that the solver may call. */
export function guardedStateOf(game: Game): PacManState {
  const state = stateOf(game);
  hide(game, state.details, 'tick');
  hide(game, state.details, 'mouthOpen');
  return hide(game, state, 'ghostCount');
}
