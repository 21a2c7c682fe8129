import { PacmanGymError } from '../env/core/errors.js';
import type { Agent } from './agent.js';

export const AGENT_SHAPE = 'An agent is an object with a `name` and an `act(turn)`.';

export function isAgent(value: unknown): value is Agent {
  const { act, name } = (value ?? {}) as Partial<Agent>;
  return typeof act === 'function' && typeof name === 'string';
}

export function checkAgent(value: unknown): void {
  if (isAgent(value)) return;
  const fix =
    value instanceof Promise ? 'This is a promise, so await it.' : 'To get one by name, use loadAgent.';
  throw new PacmanGymError(`${AGENT_SHAPE} ${fix}`);
}
