// Refuses a game whose observations an agent cannot read.
import { PacmanGymError, show } from '../env/core/errors.js';
import { Setup } from '../env/config/setup.js';
import { sizeOf, type Space } from '../env/core/spaces.js';
import { PACMAN } from '../env/observations/encoder.js';
import type { Agent } from './agent.js';
import type { GameChoice } from './game-choice.js';

export function checkFit(agent: Agent, game: GameChoice, space: Space): void {
  const own = agent.observationSpace;
  const plan =
    own?.type === 'discrete' ? new Setup(game.id, game.options).planObservation(PACMAN) : undefined;
  // Only the built-in `discrete` has a `version1Size`. A user's numbers may mean the same on any maze.
  const size = plan?.version1Size;
  if (own?.type !== 'discrete' || own.n !== size) checkSpace(agent, game.id, space);
  if (size !== undefined) checkTableMaze(agent, game);
}

/** An agent that numbers fewer states than its game, which `checkFit` allows, reads only a number's last digits. */
export const stateNumberFor = (
  { observationSpace: own }: Pick<Agent, 'observationSpace'>,
  number: number,
): number => (own?.type === 'discrete' ? number % own.n : number);

function checkSpace(agent: Agent, id: string, space: Space): void {
  const problem = findMismatch(agent, space);
  if (!problem) return;
  const home = agent.envId ? ` (${agent.envId})` : '';
  throw new PacmanGymError(
    `The agent ${show(agent.name)} cannot play ${id} with these options: it reads ${problem}. ` +
      `Use the game${home}, maze and observation that it was trained on, or train an agent on this one.`,
  );
}

/** What the agent reads that the game does not give. */
export function findMismatch(
  { observationSpace: own, observationShape: shape }: Pick<Agent, 'observationSpace' | 'observationShape'>,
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

/**
 * Refuses an agent that learned its state numbers on other walls or dots. Two mazes may have as many states,
 * so the observation space does not tell. The actors' starts have no bearing on the numbers.
 */
function checkTableMaze({ name, envId, envOptions }: Agent, game: GameChoice): void {
  if (envId === undefined) return;
  if (tilesOf({ id: envId, options: envOptions ?? {} }) === tilesOf(game)) return;
  throw new PacmanGymError(
    `The agent ${show(name)} learned its state numbers on another maze, and they mean nothing on this one. ` +
      'Leave the maze out to use its own, or train an agent on this one.',
  );
}

function tilesOf({ id, options }: GameChoice): string {
  const [{ width, cells, barriers }] = new Setup(id, options).pool.examples;
  return [width, cells, barriers].join(';');
}
