// Short accounts of what a game or an agent does, to compare with those that were recorded beside the samples.
import CRC32 from 'crc-32';
import { type Agent, builtInAgent, evaluate, makeFor, playEpisode } from '../../agents/index.js';
import { make, makeParallel, makeParallelVec, makeVec, type PacManState } from '../../env/index.js';

const hashOf = (numbers: ArrayLike<number> | number) =>
  CRC32.str(typeof numbers === 'number' ? String(numbers) : Array.from(numbers).join());

export function accountOfState({ map, doors, barriers, ...rest }: PacManState) {
  return { ...rest, map: CRC32.str(JSON.stringify([map, doors, barriers])) };
}

/** An agent's moves in one game, and what it thought of the start. */
export async function accountOfAgent(agent: Agent) {
  let moves = '';
  let value: number | undefined;
  for await (const { action, turn } of playEpisode(agent, makeFor(agent, undefined, { maxSteps: 80 }), 0)) {
    if (action === null) value = agent.explain?.(turn).value;
    else moves += action;
  }
  return { moves, value };
}

/** A team's moves in one game against `greedy`. */
export async function accountOfTeam(ghosts: Agent) {
  const settings = { ghosts, episodes: 1, options: { maxSteps: 80 } };
  const { best } = await evaluate(builtInAgent('greedy'), ghosts.envId, settings);
  return { moves: best.ghostActions };
}

/** Each kind of env behind one interface. Every agent or game takes the same action. */
export const DRIVERS = {
  single(envId, options) {
    const env = make(envId, options);
    const view = ({ observation, reward = 0 }) => ({ observations: [observation], rewards: [reward] });
    return { env, view, step: (action) => env.step(action), states: () => [env.state()] };
  },
  batch(envId, options) {
    const env = makeVec(envId, 3, options);
    const view = ({ observations, rewards }) => ({ observations: [observations], rewards: [...rewards] });
    const states = () => [0, 1, 2].map((index) => env.state(index));
    return { env, view, step: (action) => env.step([action, action, action]), states };
  },
  parallel(envId, options) {
    const env = makeParallel(envId, options);
    const view = ({ observations, rewards = {} }) => ({
      observations: Object.values(observations),
      rewards: Object.values(rewards),
    });
    const step = (action) => env.step(Object.fromEntries(env.agents.map((agent) => [agent, action])));
    return { env, view, step, states: () => [env.state()] };
  },
  teams(envId, options) {
    const env = makeParallelVec(envId, 3, options);
    const view = ({ observations, rewards }) => ({
      observations: Object.values(observations),
      rewards: Object.values<Float64Array>(rewards).flatMap((ofAgent) => [...ofAgent]),
    });
    const step = (action) =>
      env.step(Object.fromEntries(env.agents.map((agent) => [agent, [action, action, action]])));
    return { env, view, step, states: () => [0, 1, 2].map((index) => env.state(index)) };
  },
};

/** What a snapshot restores to, and where `actions` lead from there. */
export function accountOfSnapshot(bytes: Uint8Array, { kind, envId, options, actions }) {
  const { env, view, step, states } = DRIVERS[kind](envId, options);
  const seen = view(env.restore(bytes)).observations.map(hashOf);
  const restored = states().map(accountOfState);
  const paid: number[] = [];
  for (const action of actions) {
    const { observations, rewards } = view(step(Number(action)));
    seen.push(...observations.map(hashOf));
    paid.push(...rewards);
  }
  return { restored, observations: hashOf(seen), rewards: hashOf(paid), after: states().map(accountOfState) };
}
