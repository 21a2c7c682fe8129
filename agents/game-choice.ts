import { PacmanGymError, show } from '../env/errors.js';
import type { EnvOptions } from '../env/options.js';
import { sizeOf, type Space } from '../env/spaces.js';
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

/** Refuses a game whose observations the agent cannot read. */
export function checkSpace(agent: Agent, env: { id: string; observationSpace: Space }): void {
  const problem = findMismatch(agent, env.observationSpace);
  if (!problem) return;
  const home = agent.envId ? ` (${agent.envId})` : '';
  throw new PacmanGymError(
    `The agent ${show(agent.name)} cannot play ${env.id} with these options: it reads ${problem}. ` +
      `Use the game${home}, maze and observation that it was trained on, or train an agent on this one.`,
  );
}

/** What the agent reads that the game does not give. */
function findMismatch(
  { observationSpace: own, observationShape: shape }: Agent,
  given: Space,
): string | undefined {
  const unlike = (reads: string): string => `${reads}, but this game gives ${describeSpace(given)}`;
  if (own)
    return describeSpace(own) === describeSpace(given) ? findRenamed(own, given) : unlike(describeSpace(own));
  if (!shape) return undefined;
  const fits =
    shape.length > 1
      ? given.type === 'box' && given.shape.join() === shape.join()
      : (shape[0] ?? 1) === sizeOf(given);
  return fits ? undefined : unlike(`[${shape.join(', ')}]`);
}

function describeSpace(space: Space): string {
  return space.type === 'box' ? `${space.dtype} [${space.shape.join(', ')}]` : `one of ${space.n} states`;
}

/** Two spaces of one shape may still hold different things. */
function findRenamed(own: Space, given: Space): string | undefined {
  if (own.type !== 'box' || given.type !== 'box' || !own.names || !given.names) return undefined;
  const { names } = given;
  const index = own.names.findIndex((name, at) => name !== names[at]);
  return index < 0 ? undefined : `${show(own.names[index])} where this game gives ${show(names[index])}`;
}
