import { PacmanGymError, show } from '../../env/errors.js';
import { Setup } from '../../env/setup.js';
import type { Agent } from '../agent.js';
import type { GameChoice } from '../game-choice.js';

/**
 * Refuses an agent that learned its state numbers on other walls or dots. Two mazes may have as many states,
 * so the observation space does not tell. The actors' starts have no bearing on the numbers.
 */
export function checkTableMaze({ name, envId, envOptions, observationSpace }: Agent, game: GameChoice): void {
  if (observationSpace?.type !== 'discrete' || envId === undefined) return;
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
