// Every agent that the page can offer: shipped, built in, dropped in, and trained here.
import { type Env, PacmanGymError } from 'pacman-gym';
import { type Agent, builtInAgent, makeFor } from 'pacman-gym/agents';
import type { GameChoice } from './games.js';
import { BUILT_IN_AGENTS } from './internals.js';

export interface AgentEntry {
  readonly name: string;
  readonly origin: 'Yours' | 'Shipped' | 'Built in';
  /** A fresh copy. A caller that loads many must dispose of them. */
  load(): Promise<Agent>;
}

const SHIPPED_FILES = import.meta.glob<string>('../agents/shipped/*.json', {
  query: '?url',
  import: 'default',
  eager: true,
});

const shipped = Object.entries(SHIPPED_FILES).map(([path, url]): AgentEntry => {
  const name = path.replace(/^.*\/|\.json$/g, '');
  return { name, origin: 'Shipped', load: async () => agentFromText(await fetchText(url), name) };
});

const builtIn = BUILT_IN_AGENTS.toReversed().map((name): AgentEntry => ({
  name,
  origin: 'Built in',
  load: async () => builtInAgent(name),
}));

const own = new Map<string, AgentEntry>();

export const agentEntries = (): AgentEntry[] => [...own.values(), ...shipped, ...builtIn];

/** Keeps an agent file for this visit, in place of any of the same name. */
export function addAgent(name: string, text: string): AgentEntry {
  const agent: AgentEntry = { name, origin: 'Yours', load: () => agentFromText(text, name) };
  own.set(name, agent);
  return agent;
}

export async function agentFromText(text: string, name: string): Promise<Agent> {
  const { parseAgent, startTfjs } = await import('./tfjs.js');
  await startTfjs();
  return parseAgent(text, name);
}

/** Exactly this game, seen in the agent's own way. Throws if the agent cannot read it. */
export function envFor(agent: Agent, { id, options }: GameChoice): Env {
  // Without its id, the agent brings none of its own game's mazes or rules.
  return makeFor({ ...agent, envId: undefined }, id, options);
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.text();
  throw new PacmanGymError('The agent could not be fetched. Is the server still running?');
}
