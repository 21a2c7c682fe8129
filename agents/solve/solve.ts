import { z } from 'zod';
import { cloneGame } from '../../env/engine/game.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { type EnvOptions, make } from '../../env/index.js';
import { COMMON_OPTIONS } from '../../env/config/options.js';
import { Setup } from '../../env/config/setup.js';
import { record, validate } from '../../env/core/validate.js';
import { ACTIONS, bestActions } from '../actions.js';
import type { Agent } from '../agent.js';
import { forkedGame } from '../fork.js';
import { buildMdp, MAX_STATES, qValue } from './mdp.js';
import { tabulatePolicy } from './policy.js';

export const SOLVE_DEFAULTS = { id: 'PacMan-Tiny-v0', discount: 0.99, maxStates: 250_000 };

/** Values are within this of the truth, as a share of the largest of them. */
const PRECISION = 1e-10;

export interface SolveSettings {
  /** From 0 to 0.9999. Default: 0.99. */
  discount?: number;
  options?: EnvOptions;
  /** A game with more is refused. Default: 250,000. */
  maxStates?: number;
}

const settingsSchema = record({
  discount: z.number().min(0).max(0.9999).default(SOLVE_DEFAULTS.discount),
  options: z.looseObject({}).default({}),
  maxStates: z.int().min(1).max(MAX_STATES).default(SOLVE_DEFAULTS.maxStates),
});

export interface Solution {
  /** The expected discounted reward of perfect play from the start, with no limit on steps. */
  readonly value: number;
  readonly discount: number;
  /** How many states play can reach. */
  readonly states: number;
  /** Plays this game perfectly. */
  readonly agent: Agent;
  /** What `value` is for another agent, worked out from its move in each state, with no games played. */
  exactValue(agent: Agent): Promise<number>;
}

/** Solves a small game by value iteration over the engine's own rules. */
export function solve(id: string = SOLVE_DEFAULTS.id, settings: SolveSettings = {}): Solution {
  checkOptionsAreNested(settings);
  const { discount, options, maxStates } = validate(settingsSchema, settings, 'setting');
  const setup = new Setup(id, options);
  checkSolvable(setup);
  const env = make(id, options);
  env.reset({ seed: 0 });
  const start = env.fork(0);
  const mdp = buildMdp(setup.variants[0], cloneGame(start), maxStates);
  const { size } = mdp.states;

  const everyState = Array.from({ length: size }, (_, state) => state);
  const optimal = iterateValues(everyState, size, discount, (state, values) => {
    let best = -Infinity;
    for (let action = 0; action < ACTIONS; action++) {
      best = Math.max(best, qValue(mdp, state * ACTIONS + action, values, discount));
    }
    return best;
  });

  const act: Agent['act'] = (turn) => {
    const { actionMask } = turn;
    const game = forkedGame(turn);
    const state = game.state.length === start.state.length ? mdp.states.find(game.state) : undefined;
    if (state === undefined) {
      throw new PacmanGymError(
        'The optimal agent plays only the game that was solved. Solve this one first.',
      );
    }
    const values = Array.from(actionMask, (_, action) =>
      qValue(mdp, state * ACTIONS + action, optimal, discount),
    );
    const [best] = bestActions(values, actionMask);
    // Under some rules a turn into a wall is the only way to stand still.
    return values[best] < Math.max(...values) ? values.indexOf(Math.max(...values)) : best;
  };

  async function exactValue(agent: Agent): Promise<number> {
    const policy = await tabulatePolicy(agent, { id, options }, start, mdp);
    return iterateValues([...policy.keys()], size, discount, (state, values) => {
      let mean = 0;
      policy.get(state)?.forEach((chance, action) => {
        if (chance > 0) mean += chance * qValue(mdp, state * ACTIONS + action, values, discount);
      });
      return mean;
    })[0];
  }

  const agent = { name: 'optimal', envId: id, envOptions: options, act };
  return { value: optimal[0], discount, states: size, agent, exactValue };
}

/** Repeats a Bellman backup until the values stand still. The latest states go first, as they are nearest the end. */
function iterateValues(
  states: readonly number[],
  size: number,
  discount: number,
  backup: (state: number, values: Float64Array) => number,
): Float64Array {
  const values = new Float64Array(size);
  for (;;) {
    let change = 0;
    let largest = 0;
    for (let index = states.length - 1; index >= 0; index--) {
      const value = backup(states[index], values);
      change = Math.max(change, Math.abs(value - values[states[index]]));
      largest = Math.max(largest, Math.abs(value));
      values[states[index]] = value;
    }
    if (!(change * discount > PRECISION * largest * (1 - discount))) return values;
  }
}

/** `make` takes the game's options bare, so they are often given that way here. */
function checkOptionsAreNested(settings: SolveSettings): void {
  const stray = Object.keys(settings ?? {}).find((key) => Object.hasOwn(COMMON_OPTIONS, key));
  if (stray !== undefined) {
    throw new PacmanGymError(`"${stray}" is an option of the game. Give it as { options: { ${stray} } }.`);
  }
}

function checkSolvable({ pool, frameSkip, variants }: Setup): void {
  if (variants.length > 1) {
    throw new PacmanGymError(
      'This game has a new variant each episode, and solve needs a single one. Solve each alone.',
    );
  }
  if (pool.size > 1) {
    throw new PacmanGymError(
      'This game has a new maze each episode, and solve needs a single one. Give one maze, or a list of pellets.',
    );
  }
  if (frameSkip > 1 || variants[0].isSticky) {
    throw new PacmanGymError('solve does not model frameSkip or stickyActions. Leave them out.');
  }
}
