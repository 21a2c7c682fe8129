import type { Player } from '../env/config/players.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import type { Agent } from './agent.js';

export const AGENT_SHAPE = 'An agent is an object with a `name` and an `act(turn)`.';

export function isAgent(value: unknown): value is Agent {
  const { act, name } = (value ?? {}) as Partial<Agent>;
  return typeof act === 'function' && typeof name === 'string';
}

/** Refuses what is no agent, and an agent of the other side. */
export function checkAgent(value: unknown, player: Player = 'pacman'): void {
  if (!isAgent(value)) {
    const fix =
      value instanceof Promise ? 'This is a promise, so await it.' : 'To get one by name, use loadAgent.';
    throw new PacmanGymError(`${AGENT_SHAPE} ${fix}`);
  }
  if ((value.player ?? player) === player) return;
  throw new PacmanGymError(
    player === 'pacman'
      ? `${show(value.name)} is a team of ghosts, and cannot play Pac-Man. Name a Pac-Man, such as ppo-classic, and give the team as the ghosts.`
      : `${show(value.name)} plays Pac-Man, and cannot steer the ghosts. Name a team, such as ghosts-classic.`,
  );
}
