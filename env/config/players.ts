// Who is an agent, where ghosts may be: 'pacman', 'ghost_0' and so on.
import { z } from 'zod';
import { PacmanGymError, unknownName } from '../core/errors.js';
import { PACMAN, type Viewer } from '../observations/encoder.js';
import type { ObservationOptions } from '../observations/index.js';
import { CATALOG } from './catalog.js';
import { PARALLEL_OPTIONS, type ParallelOptions } from './options.js';
import { Setup } from './setup.js';

/** The two sides of a game. */
export const PLAYERS = ['pacman', 'ghosts'] as const;
export type Player = (typeof PLAYERS)[number];

const PACMAN_AGENT = 'pacman';

export const agentsOf = ({ extent }: Setup): string[] => [
  PACMAN_AGENT,
  ...Array.from({ length: extent.ghosts }, (_, index) => `ghost_${index}`),
];

/** Whose observations a batch keeps. Pac-Man's come first, even if he is no agent. */
export const viewersOf = ({ options }: Setup): Viewer[] => [
  PACMAN,
  ...(options.players ?? []).flatMap((agent) =>
    agent === PACMAN_AGENT ? [] : Number(agent.slice('ghost_'.length)),
  ),
];

/** An agent's place in `viewersOf`. */
export function placeOfAgent(players: readonly string[], agent: string): number {
  if (!players.includes(agent)) throw unknownName('agent', agent, players);
  return players.indexOf(agent) + (players[0] === PACMAN_AGENT ? 0 : 1);
}

/** The options of the same game with a team steering all its ghosts, which observe it as `view` says. */
export function withTeam(id: string, options: ParallelOptions, view: ObservationOptions): ParallelOptions {
  const players = agentsOf(new Setup(id, options, { ghostRewards: PARALLEL_OPTIONS.ghostRewards }));
  if (players.length === 1)
    throw new PacmanGymError(
      `${id} has no ghosts for a team to steer, with these options. Choose a game with some.`,
    );
  const { observation = 'features', frameStack = 1 } = view;
  return { ...options, players, ghostObservation: observation, ghostFrameStack: frameStack };
}

/** The options have not been checked yet, so `variants` may be anything. */
function withoutMinds<Options extends ParallelOptions | undefined>(options: Options): Options {
  if (!options?.ghostMinds && !options?.variants) return options;
  const variants = Array.isArray(options.variants) ? options.variants.map(withoutMinds) : undefined;
  return { ...options, ghostMinds: undefined, variants };
}

/** Fills in `players`. Where the rules have a ghost for a second player, it plays unless `players` or `rules` leaves it out. */
export function setUpParallel(id: string, given?: ParallelOptions, moreOptions: z.ZodRawShape = {}): Setup {
  const setUp = (options: unknown): Setup => new Setup(id, options, { ...PARALLEL_OPTIONS, ...moreOptions });
  const { twoPlayerRules } = CATALOG.get(id).ruleSet;
  let options = given;
  if (twoPlayerRules) {
    // A list of minds can be checked only once the ghosts are known.
    const alone = setUp(withoutMinds(given));
    const wantsSecond = alone.options.players?.includes(`ghost_${alone.extent.ghosts}`) ?? true;
    if (wantsSecond) options = { ...given, rules: { ...twoPlayerRules, ...alone.options.rules } };
  }
  const setup = setUp(options);
  const everyone = agentsOf(setup);
  const asked = setup.options.players ?? everyone;
  const stranger = asked.find((agent) => !everyone.includes(agent));
  if (stranger !== undefined) throw unknownName('player', stranger, everyone);
  Object.assign(setup.options, { players: everyone.filter((agent) => asked.includes(agent)) });
  return setup;
}
