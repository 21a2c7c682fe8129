import { CATALOG, DEFAULT_ID } from '../env/config/catalog.js';
import { type EnvOptions, overrideOptions, without } from '../env/config/options.js';
import { PacmanGymError } from '../env/core/errors.js';
import type { ObservationOptions } from '../env/observations/index.js';
import { poolOf, withHeldOutPool, withPresets } from '../evaluation/pool.js';
import type { Agent } from './agent.js';

export interface GameChoice {
  id: string;
  options: EnvOptions;
}

type Trained = Pick<Agent, 'envId' | 'envOptions'>;

/**
 * The game for some agents to share: what was asked for, and beyond that the game that the first of them was
 * trained on, but with its held-out mazes. It leaves out their observations, which `withViewOf` adds for each.
 */
export function chooseGame(agents: readonly Trained[], id?: string, asked: EnvOptions = {}): GameChoice {
  const home = agents.find(({ envId }) => envId !== undefined && envId === (id ?? envId));
  const gameId = id ?? home?.envId ?? DEFAULT_ID;
  const inherited = inheritedOptions(gameId, home?.envOptions ?? {}, asked);
  const { options } = withOptions({ id: gameId, options: inherited }, asked);
  if (asked.split === undefined && poolOf(gameId, options)) agents.forEach(checkTestPoolIsUnseen);
  return { id: gameId, options: withHeldOutPool(gameId, options) };
}

/** What an agent's training has to say about a game. Its `mazeCount` holds only for the mazes that it trained on. */
function inheritedOptions(id: string, trained: EnvOptions, asked: EnvOptions): EnvOptions {
  const dropped: string[] = ['split'];
  if (asked.split !== 'train' || trained.split === 'test') dropped.push('mazeCount');
  return without(withoutView(withoutReplacedPool(id, trained, asked)), dropped);
}

/** A maze that is asked for takes the place of a pool of generated ones, and of its options. */
export function withoutReplacedPool(id: string, trained: EnvOptions, asked: EnvOptions): EnvOptions {
  const { pool, ownOptions = {} } = CATALOG.get(id);
  return pool && asked.maze !== undefined ? without(trained, Object.keys(ownOptions)) : trained;
}

export const withoutView = (options: EnvOptions): EnvOptions =>
  without(options, ['observation', 'frameStack']);

/** `rules` are merged, and any other option is replaced. */
export function withOptions({ id, options }: GameChoice, asked: EnvOptions = {}): GameChoice {
  return { id, options: overrideOptions(without(options, asked.rewards ? ['rewards'] : []), asked) };
}

function checkTestPoolIsUnseen({ envId, envOptions = {} }: Trained): void {
  if (envId === undefined || poolOf(envId, envOptions) !== 'test') return;
  throw new PacmanGymError(
    'An agent here was trained on the test pool, so those mazes are not held out from it. ' +
      'Set split to "train" for mazes that it has never met, or to "test" to play that pool all the same.',
  );
}

/** What an agent observes, if it says. */
export function viewOf({ envId, envOptions = {} }: Trained): ObservationOptions {
  const { observation, frameStack } = envId === undefined ? envOptions : withPresets(envId, envOptions);
  return { ...(observation && { observation }), ...(frameStack && { frameStack }) };
}

/** A team's rewards belong to its training. They are no option of the game that it then plays. */
export function withoutGhostRewards(options: EnvOptions): EnvOptions {
  const variants = options.variants?.map((variant) => without(variant, ['ghostRewards']));
  return { ...without(options, ['ghostRewards']), ...(variants && { variants }) };
}

/** The game as `agent` is used to seeing it, unless another view was asked for. */
export function withViewOf(agent: Trained, { id, options }: GameChoice): GameChoice {
  // A user's id may have a view of its own, which must not replace the default one that an agent was trained on.
  const presets = agent.envId === undefined ? {} : withPresets(id);
  const { observation = presets.observation && 'features', frameStack = presets.frameStack && 1 } =
    viewOf(agent);
  return {
    id,
    options: { ...(observation && { observation }), ...(frameStack && { frameStack }), ...options },
  };
}
