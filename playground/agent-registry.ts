// Every agent that the page can offer: shipped, built in, and in the user's library.
import { type Env, PacmanGymError } from 'pacman-gym';
import { type Agent, builtInAgent, makeFor } from 'pacman-gym/agents';
import { type GameChoice, notOnOffer } from './games.js';
import { BUILT_IN_AGENTS } from './internals.js';
import type { Item } from './library/items.js';
import { library } from './library/library.js';

export interface AgentEntry {
  readonly name: string;
  /** What an address calls it. The user's own has its id too, since another browser may have another of its name. */
  readonly reference: string;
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
  return {
    name,
    reference: name,
    origin: 'Shipped',
    load: async () => agentFromText(await fetchText(url), name),
  };
});

const builtIn = BUILT_IN_AGENTS.toReversed().map((name): AgentEntry => ({
  name,
  reference: name,
  origin: 'Built in',
  load: async () => builtInAgent(name),
}));

export function agentEntryOf({ id, name, content }: Item<'agent'>): AgentEntry {
  return { name, reference: `${name}~${id}`, origin: 'Yours', load: () => agentFromText(content.text, name) };
}

export const agentEntries = (): AgentEntry[] => [
  ...library.list('agent').map(agentEntryOf),
  ...shipped,
  ...builtIn,
];

export function findAgent(reference: string): AgentEntry {
  const [, name, id] = /^(.*)~(\w+)$/s.exec(reference) ?? [];
  if (id === undefined) {
    const offered = [...shipped, ...builtIn];
    const entry = offered.find((other) => other.reference === reference);
    if (entry) return entry;
    throw notOnOffer(
      'agent',
      reference,
      offered.map((other) => other.name),
    );
  }
  const item = library.get('agent', id);
  if (item) return agentEntryOf(item);
  throw new PacmanGymError(
    `The agent "${name}" is not in this browser. It was deleted, or it is someone else's own: ask for its file.`,
  );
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
