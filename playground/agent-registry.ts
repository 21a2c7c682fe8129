// Every agent that the page can offer: shipped, built in, and in the user's library.
import { type Env, PacmanGymError, type ParallelEnv } from 'pacman-gym';
import { type Agent, builtInAgent, makeFor, makeMatch } from 'pacman-gym/agents';
import { type GameChoice, notOnOffer } from './games.js';
import { BUILT_IN_AGENTS } from './internals.js';
import type { Item } from './library/items.js';
import { library } from './library/library.js';
import type { Address } from './ui/address.js';

export type Player = NonNullable<Agent['player']>;

export interface AgentEntry {
  readonly name: string;
  /** What an address calls it. The user's own has its id too, since another browser may have another of its name. */
  readonly reference: string;
  readonly origin: 'Yours' | 'Shipped' | 'Built in';
  readonly player: Player;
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
    // The name tells, so that no file need be fetched for a menu.
    player: name.startsWith('ghosts-') ? 'ghosts' : 'pacman',
    load: async () => agentFromText(await fetchText(url), name),
  };
});

const builtIn = BUILT_IN_AGENTS.toReversed().map((name): AgentEntry => ({
  name,
  reference: name,
  origin: 'Built in',
  player: 'pacman',
  load: async () => builtInAgent(name),
}));

export function agentEntryOf({ id, name, content: { text, player } }: Item<'agent'>): AgentEntry {
  return { name, reference: `${name}~${id}`, origin: 'Yours', player, load: () => agentFromText(text, name) };
}

export function agentEntries(player: Player): AgentEntry[] {
  const entries = [...library.list('agent').map(agentEntryOf), ...shipped, ...builtIn];
  return entries.filter((entry) => entry.player === player);
}

const OWN_REFERENCE = /^(.*)~(\w+)$/s;

/** No other browser has such an agent, so it cannot go in a link. */
export const isOwn = (reference = ''): boolean => OWN_REFERENCE.test(reference);

export function findAgent(reference: string, player: Player): AgentEntry {
  const [, name, id] = OWN_REFERENCE.exec(reference) ?? [];
  const item = library.get('agent', id);
  if (item) return agentEntryOf(item);
  if (id !== undefined) {
    throw new PacmanGymError(
      `The agent "${name}" is not in this browser. It was deleted, or it is someone else's own: ask for its file, and open that.`,
    );
  }
  const offered = agentEntries(player).filter(({ origin }) => origin !== 'Yours');
  const entry = offered.find((other) => other.name === reference);
  if (entry) return entry;
  const names = offered.map((other) => other.name);
  throw notOnOffer(player === 'pacman' ? 'agent' : 'team of ghosts', reference, names);
}

export const addressToWatch = ({ player, reference }: AgentEntry): Address =>
  player === 'pacman' ? { screen: 'watch', agent: reference } : { screen: 'watch', ghosts: reference };

/** The agent is disposed of when `signal` aborts. */
export async function loadUntil(signal: AbortSignal, entry: AgentEntry): Promise<Agent> {
  const agent = await entry.load();
  if (signal.aborted) agent.dispose?.();
  signal.throwIfAborted();
  signal.addEventListener('abort', () => agent.dispose?.());
  return agent;
}

export async function agentFromText(text: string, name: string): Promise<Agent> {
  const { parseAgent, startTfjs } = await import('./tfjs.js');
  await startTfjs();
  return parseAgent(text, name);
}

/** Without its id, an agent brings none of its own game's mazes or rules. */
const asGuest = (agent: Agent): Agent => ({ ...agent, envId: undefined });

/** Exactly this game, seen in the agent's own way. Throws if the agent cannot read it. */
export function envFor(agent: Agent, { id, options }: GameChoice): Env {
  return makeFor(asGuest(agent), id, options);
}

/** The same, with a team that steers the ghosts. */
export function matchFor(pacman: Agent | 'human', team: Agent, { id, options }: GameChoice): ParallelEnv {
  return makeMatch(pacman === 'human' ? null : asGuest(pacman), asGuest(team), id, options);
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.text();
  throw new PacmanGymError('The agent could not be fetched. Is the server still running?');
}
