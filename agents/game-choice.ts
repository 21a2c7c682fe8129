import type { EnvOptions } from '../env/config/options.js';
import type { Agent } from './agent.js';

const DEFAULT_ID = 'PacMan-Classic-v0';

export interface GameChoice {
  id: string;
  options: EnvOptions;
}

type Trained = Pick<Agent, 'envId' | 'envOptions'>;

/**
 * The game for some agents to share: what was asked for, and beyond that the game that the first of them was
 * trained on. It leaves out their observations, which `withViewOf` adds for each.
 */
export function chooseGame(agents: readonly Trained[], id?: string, asked: EnvOptions = {}): GameChoice {
  const home = agents.find(({ envId }) => envId !== undefined && envId === (id ?? envId));
  const inherited = { ...home?.envOptions };
  delete inherited.observation;
  delete inherited.frameStack;
  const options = { ...inherited, ...asked };
  if (inherited.rules && asked.rules) options.rules = { ...inherited.rules, ...asked.rules };
  return { id: id ?? home?.envId ?? DEFAULT_ID, options };
}

/** The game as `agent` is used to seeing it, unless another view was asked for. */
export function withViewOf(agent: Trained, { id, options }: GameChoice): GameChoice {
  const { observation, frameStack } = agent.envOptions ?? {};
  return {
    id,
    options: { ...(observation && { observation }), ...(frameStack && { frameStack }), ...options },
  };
}
