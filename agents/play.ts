import { PacmanGymError, show } from '../env/core/errors.js';
import {
  type Env,
  type EnvOptions,
  type Info,
  make,
  type ParallelEnv,
  type Reset,
  type Seed,
  type Step,
} from '../env/index.js';
import type { Agent, Turn } from './agent.js';
import { checkAgent } from './check-agent.js';
import { checkFit, stateNumberFor } from './check-fit.js';
import { chooseGame, type GameChoice, withViewOf } from './game-choice.js';
import { beginEpisode, turnOf } from './turn.js';

/** A game that the agent can read: by default the one that `evaluate` plays, with its held-out mazes. */
export function makeFor(agent: Agent, id?: string, options?: EnvOptions): Env {
  checkAgent(agent);
  return makeOn(agent, chooseGame([agent], id, options));
}

/** As `makeFor`, for a game that is already chosen. */
export function makeOn(agent: Agent, game: GameChoice): Env {
  const { id, options } = withViewOf(agent, game);
  const env = make(id, options);
  checkFit(agent, env, env.observationSpace);
  return env;
}

/** Gives the turns of Pac-Man, or of one ghost, in the episode that `env` has just begun. Call the result with each new observation. */
export function turnsOf(
  env: Env | ParallelEnv,
  agent: Pick<Agent, 'initialState' | 'observationSpace'> = {},
  ghost?: number,
): (observation: Turn['observation']) => Turn {
  const context = beginEpisode(agent, env.episodeSeed(), (seed) => env.fork(seed), ghost);
  return (observation) =>
    turnOf(
      context,
      typeof observation === 'number' ? stateNumberFor(agent, observation) : observation,
      env.actionMask(ghost === undefined ? 'pacman' : `ghost_${ghost}`),
    );
}

export interface TimeStep {
  /** The action that led here: null at the start. */
  readonly action: number | null;
  readonly reward: number;
  readonly done: boolean;
  readonly info: Info;
  /** What the agent sees now, to pass to its `explain`. */
  readonly turn: Turn;
}

/** Plays one episode, pausing at the start and after each step. The seed `eval/0/k` gives an evaluation's episode k. */
export async function* playEpisode(agent: Agent, env: Env, seed?: Seed): AsyncGenerator<TimeStep, void> {
  checkAgent(agent);
  if (typeof env?.reset !== 'function') {
    throw new PacmanGymError(`playEpisode takes an env, not ${show(env)}. makeFor(agent, id) makes one.`);
  }
  checkFit(agent, env, env.observationSpace);
  const start = env.reset({ seed });
  yield* playOn(agent, env, start, (action) => env.step(action));
}

/** Plays Pac-Man in the episode that `env` has just begun. `step` plays his action, and any other agent's. */
export async function* playOn(
  agent: Agent,
  env: Env | ParallelEnv,
  start: Reset,
  step: (action: number) => Step | Promise<Step>,
): AsyncGenerator<TimeStep, void> {
  const turnAt = turnsOf(env, agent);
  let timeStep: TimeStep = {
    action: null,
    reward: 0,
    done: false,
    info: start.info,
    turn: turnAt(start.observation),
  };
  yield timeStep;
  while (!timeStep.done) {
    const action = await agent.act(timeStep.turn);
    const { observation, reward, terminated, truncated, info } = await step(action);
    timeStep = { action, reward, done: terminated || truncated, info, turn: turnAt(observation) };
    yield timeStep;
  }
}
