import type { Agent } from '../../agents/agent.js';
import { BUILT_IN_AGENTS } from '../../agents/built-in.js';
import { loadAgent, shippedAgents } from '../../agents/load.js';
import { PacmanGymError, show, suggest } from '../../env/core/errors.js';

const loaded = new Map<string, Agent>();

/** A built-in or shipped agent. `loadAgent` would also open a path, which a client must not be able to name. */
export async function agentNamed(name: string): Promise<Agent> {
  const known = loaded.get(name);
  if (known) return known;
  const names = [...BUILT_IN_AGENTS, ...shippedAgents()];
  if (!names.includes(name)) {
    throw new PacmanGymError(
      `Unknown agent ${show(name)}. ${suggest(name, names)} An agent in a file plays in "pacman-gym eval".`,
    );
  }
  const agent = await loadAgent(name);
  loaded.set(name, agent);
  return agent;
}
