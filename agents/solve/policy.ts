import { cloneGame, type Game } from '../../env/engine/game.js';
import { forkGame } from '../../env/api/episodes.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { checkAction } from '../../env/api/checks.js';
import { PACMAN } from '../../env/observations/encoder.js';
import { createRandom } from '../../env/core/seed.js';
import { Setup } from '../../env/config/setup.js';
import { allocateObservations, allocatePlain } from '../../env/core/buffers.js';
import { ACTIONS } from '../actions.js';
import type { Agent, Fork } from '../agent.js';
import { checkAgent } from '../check-agent.js';
import { checkFit, stateNumberFor } from '../check-fit.js';
import { GameFork } from '../fork.js';
import { type GameChoice, withViewOf } from '../game-choice.js';
import { TERMINAL, type Mdp } from './mdp.js';

/** The probability of each action, in each state that the agent can reach. */
export type PolicyTable = Map<number, Float64Array>;

/** It divides by 2, 3, 4 and 5, so an even choice among actions comes out exact. */
const DRAWS = 60;

/** Asks an agent what it does in every state that its own play can lead to. */
export async function tabulatePolicy(
  agent: Agent,
  choice: GameChoice,
  start: Game,
  mdp: Mdp,
): Promise<PolicyTable> {
  const ask = policyQuery(agent, choice, start);
  const policy: PolicyTable = new Map();
  // The set grows as it is walked.
  const reached = new Set([0]);
  for (const state of reached) {
    const probabilities = await ask(mdp.states.at(state));
    policy.set(state, probabilities);
    for (let move = state * ACTIONS, action = 0; action < ACTIONS; move++, action++) {
      if (probabilities[action] === 0) continue;
      for (const next of mdp.successors.slice(mdp.firstOutcome[move], mdp.firstOutcome[move + 1])) {
        if (next !== TERMINAL) reached.add(next);
      }
    }
  }
  return policy;
}

/** Shows the agent any state. One that calls `random` is asked again, with its first draw swept evenly over [0, 1). */
function policyQuery(
  agent: Agent,
  choice: GameChoice,
  start: Game,
): (state: Int32Array) => Promise<Float64Array> {
  checkAgent(agent);
  const { id, options } = withViewOf(agent, choice);
  const setup = new Setup(id, options);
  if (agent.initialState || (setup.options.frameStack ?? 1) > 1) {
    throw new PacmanGymError(
      `The agent ${show(agent.name)} ${agent.initialState ? 'has memory' : 'stacks frames'}, so its move depends on more than the state. Use evaluate instead.`,
    );
  }
  const { space, createEncoder } = setup.planObservation(PACMAN);
  checkFit(agent, { id, options }, space);
  const observations = allocateObservations(space, 1, allocatePlain);
  const encoder = createEncoder(observations, 1, allocatePlain);
  const game = cloneGame(start);
  encoder.useBoard?.(game, 0);
  const laterDraws = createRandom('exact value');

  return async (state) => {
    game.state.set(state);
    encoder.drawBoard(game, 0);
    encoder.drawActors(game, 0);
    const observation = space.type === 'box' ? observations : stateNumberFor(agent, observations[0]);
    const actionMask = new GameFork(game).actionMask();

    const ask = async (firstDraw: number): Promise<{ action: number; draws: number; forks: number }> => {
      let [draws, forks] = [0, 0];
      const random = (): number => (draws++ === 0 ? firstDraw : laterDraws());
      const fork = (): Fork => {
        forks++;
        return new GameFork(forkGame(game, Math.floor(laterDraws() * 2 ** 32)));
      };
      const action = await agent.act({ observation, actionMask, random, fork, state: undefined });
      checkAction(action);
      return { action, draws, forks };
    };

    const { action, draws, forks } = await ask(0.5 / DRAWS);
    const counts = new Float64Array(ACTIONS);
    counts[action]++;
    if (draws === 0) {
      if (forks === 0 && (await ask(0.5 / DRAWS)).action !== action) throw notStationary(agent);
      return counts;
    }
    for (let asked = 1; asked < DRAWS; asked++) counts[(await ask((asked + 0.5) / DRAWS)).action]++;
    return counts.map((count) => count / DRAWS);
  };
}

/** One answer a state would stand for all that it might do there, and give a wrong value that changes each time. */
function notStationary({ name }: Agent): PacmanGymError {
  return new PacmanGymError(
    `The agent ${show(name)} made two different moves in one state, so it has no exact value. ` +
      "Use its turn's random() in place of Math.random, and keep no memory between turns.",
  );
}
