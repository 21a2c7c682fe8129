import type { Variant } from '../../env/config/variant.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { rewardFor } from '../../env/core/rewards.js';
import type { Game } from '../../env/engine/game.js';
import { Event, type Events, Field, Outcome } from '../../env/engine/state.js';
import { ACTIONS } from '../actions.js';
import { forEachOutcomeUpTo } from '../planners/outcomes.js';
import { StateTable } from './state-table.js';

/** Where an outcome that ends the episode leads. */
export const TERMINAL = -1;

/** The highest `maxStates`. */
export const MAX_STATES = 4_000_000;

/** Bounds on memory and time for each state allowed, which only huge mazes and crowds of ghosts reach. */
const WORDS_PER_STATE = 100;
const OUTCOMES_PER_STATE = 20;

/** A game as a Markov decision process, whose state 0 is the start. A move is `state * ACTIONS + action`. */
export interface Mdp {
  readonly states: StateTable;
  /** The expected reward of each move. */
  readonly rewards: Float64Array;
  /** A move's outcomes are those from `firstOutcome[move]` up to `firstOutcome[move + 1]`. */
  readonly firstOutcome: Int32Array;
  readonly probabilities: Float64Array;
  readonly successors: Int32Array;
}

/** Plays every action, with every turn of chance, in every state that can be reached from `game`. */
export function buildMdp(variant: Variant, game: Game, maxStates: number): Mdp {
  const { state } = game;
  const states = new StateTable(game);
  const stateLimit = maxStates * Math.min(1, WORDS_PER_STATE / state.length);
  const outcomeLimit = maxStates * OUTCOMES_PER_STATE;
  // Typed arrays lie outside the JavaScript heap, which the largest models would overflow. Their pages cost
  // nothing until they are written.
  const rewards = new Float64Array(maxStates * ACTIONS);
  const firstOutcome = new Int32Array(maxStates * ACTIONS + 1);
  const probabilities = new Float64Array(outcomeLimit);
  const successors = new Int32Array(outcomeLimit);
  let outcomes = 0;

  states.add(state);
  for (let index = 0; index < states.size; index++) {
    state.set(states.at(index));
    const score = state[Field.Score];
    for (let action = 0; action < ACTIONS; action++) {
      const move = index * ACTIONS + action;
      const isWhole = forEachOutcomeUpTo(game, action, outcomeLimit - outcomes, (probability, events) => {
        rewards[move] += probability * rewardOf(variant, events, state[Field.Score] - score);
        probabilities[outcomes] = probability;
        successors[outcomes++] = endsEpisode(variant, game, events) ? TERMINAL : states.add(state);
        if (states.size > stateLimit) throw tooBig(variant, maxStates);
      });
      if (!isWhole) throw tooBig(variant, maxStates);
      firstOutcome[move + 1] = outcomes;
    }
  }
  return { states, rewards, firstOutcome, probabilities, successors };
}

/** The value of a move, given the values of the states. */
export function qValue(mdp: Mdp, move: number, values: Float64Array, discount: number): number {
  const { rewards, firstOutcome, probabilities, successors } = mdp;
  let nextValue = 0;
  for (let outcome = firstOutcome[move]; outcome < firstOutcome[move + 1]; outcome++) {
    if (successors[outcome] !== TERMINAL) nextValue += probabilities[outcome] * values[successors[outcome]];
  }
  return rewards[move] + discount * nextValue;
}

function rewardOf({ rewardsScore, weights }: Variant, events: Events, scored: number): number {
  return rewardsScore ? scored : weights.step + rewardFor(events, weights);
}

function endsEpisode({ terminalOnLifeLoss }: Variant, { state }: Game, events: Events): boolean {
  return state[Field.Outcome] !== Outcome.Playing || (terminalOnLifeLoss && (events & Event.Death) !== 0);
}

function tooBig({ lineup: { extent } }: Variant, maxStates: number): PacmanGymError {
  return new PacmanGymError(
    `This game is too big to solve within the limit of ${maxStates.toLocaleString('en-US')} states. ` +
      `Use fewer dots (it has ${extent.dots}) or ghosts (${extent.ghosts})` +
      `${maxStates < MAX_STATES ? ', or raise maxStates (--max-states)' : ''}. ` +
      'To judge an agent on it as it is, evaluate that beside the planner: pacman-gym eval AGENT search.',
  );
}
