// Where the user is in the page, as data and as the part of a link from its "#" on.
import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import crc32 from 'crc-32';
import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { PacmanGymError } from 'pacman-gym';
import { z } from 'zod';

/** In characters. Every browser takes this many, and they cannot unpack to more than a file may hold. */
export const LONGEST_LINK = 64_000;
const LONGEST_UNPACKED = 2 ** 20;
export const LONGEST_NAME = 60;
export const LAST_EPISODE = 999_999;

/** Stands in the address bar for an address that is too long. */
const TOO_LONG = '#/too-long';

const text = z.string().max(2 * LONGEST_NAME);
const number = z
  .string()
  .regex(/^-?\d+(\.\d+)?$/)
  .transform(Number);
const count = number.pipe(z.int().min(0));
const packed = z.string().transform(unpack).pipe(z.string().max(LONGEST_UNPACKED));
const PACKED_FIELDS = ['maze', 'replay'];

/** With `maze`, the text of a maze file in that `format`, `level` is the maze's name. */
const GAME = {
  game: text,
  level: text,
  difficulty: text,
  maze: packed,
  format: z.enum(['lay', 'lvl', 'jumanji', 'kata', 'cells']),
};
const PLAYERS = { agent: text, ghosts: text };
const REWARDS = {
  ...{ dot: number, powerPellet: number, ghost: number, fruit: number },
  ...{ death: number, clear: number, step: number },
};

const fields = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();
const NO_FIELDS: z.ZodType<object> = fields({});

const SCREENS = {
  menu: NO_FIELDS,
  'one-player': fields(GAME),
  'two-players': fields({ ...GAME, agent: text }),
  play: fields({ ...GAME, ...PLAYERS, seed: text }),
  watch: fields({
    ...GAME,
    ...PLAYERS,
    seed: text,
    episode: count.pipe(z.int().max(LAST_EPISODE)),
    step: count,
  }),
  replay: fields({ name: text, step: count, replay: packed }),
  train: fields({ ...GAME, observation: text, seconds: count, ...REWARDS }),
  mazes: fields(GAME),
  scores: fields({ game: text, level: text }),
  library: NO_FIELDS,
};

export type ScreenName = keyof typeof SCREENS;
export type GameAddress = z.output<typeof SCREENS.mazes>;

export type Address<Name extends ScreenName = ScreenName> = {
  [Screen in Name]: z.output<(typeof SCREENS)[Screen]> & {
    screen: Screen;
    /** The id of the library's item that is open. It stays in this tab's history, and out of the link. */
    kept?: string;
  };
}[Name];

export const MAIN_MENU: Address = { screen: 'menu' };

/** Returns nothing for an address that is too long for a link. */
export function formatAddress({ screen, ...values }: Address): string | undefined {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (name === 'kept' || value === undefined) continue;
    if (String(value).length > LONGEST_UNPACKED) return undefined;
    query.set(name, PACKED_FIELDS.includes(name) ? pack(String(value)) : String(value));
  }
  const hash = `#/${screen}?${query}`.replace(/\?$/, '');
  return hash.length <= LONGEST_LINK ? hash : undefined;
}

export const hashOf = (address: Address): string => formatAddress(address) ?? TOO_LONG;

export function parseAddress(hash: string): Address {
  if (hash.length > LONGEST_LINK || hash === TOO_LONG) {
    throw new PacmanGymError(
      `It is too long: a link holds ${LONGEST_LINK.toLocaleString('en')} characters. Ask for the maze or the replay as a file.`,
    );
  }
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const screen = (path || 'menu') as ScreenName;
  if (!Object.hasOwn(SCREENS, screen)) throw damaged(`The playground has no screen "${screen.slice(0, 40)}"`);
  const { data, error } = SCREENS[screen].safeParse(Object.fromEntries(new URLSearchParams(query)));
  if (data) return { ...data, screen };
  const [issue] = error.issues;
  throw issue.code === 'unrecognized_keys'
    ? damaged(`This screen takes no "${issue.keys[0].slice(0, 40)}"`)
    : damaged(`Its "${String(issue.path[0])}" is damaged, cut short or too large`);
}

const damaged = (cause: string): PacmanGymError =>
  new PacmanGymError(`${cause}. Check that the whole link was copied, or ask for it again.`);

const checksumOf = (contents: string): string => (crc32.str(contents) >>> 0).toString(36);

/** The checksum catches a link that a mail program has cut or changed. */
function pack(contents: string): string {
  return `${toBase64url(deflateSync(strToU8(contents)))}.${checksumOf(contents)}`;
}

function unpack(field: string): string | undefined {
  const [body, checksum] = field.split('.');
  try {
    const contents = strFromU8(inflateSync(fromBase64url(body)));
    return checksum === checksumOf(contents) ? contents : undefined;
  } catch {
    return undefined;
  }
}
