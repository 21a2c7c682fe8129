// Checks on the arguments of an env's methods. Each runs before any game is touched.
import { z } from 'zod';
import type { EpisodeChoice } from '../batch/episode-sampler.js';
import { Status } from '../batch/step-context.js';
import type { AutoresetMode } from '../config/options.js';
import type { Setup } from '../config/setup.js';
import { PacmanGymError, show } from '../core/errors.js';
import { type EpisodeKey, type Seed, checkSeed, keyOf, seedOfSlot } from '../core/seed.js';
import { ACTION_NAMES } from '../core/spaces.js';
import { record, validate } from '../core/validate.js';
import type { StartState } from '../engine/pacman-state.js';
import { checkMazeId } from '../mazes/maze-pool.js';

export interface ResetOptions {
  /** Without a seed, the episode follows from the last seed, or is random if there has been none. */
  readonly seed?: Seed | null;
  /** Starts from this position in place of the maze's start. */
  readonly state?: StartState;
  /** Plays this maze of the env's list or pool in place of drawing one. */
  readonly mazeId?: number;
  /** Plays this one of the env's variants in place of drawing one. */
  readonly variantId?: number;
}

/** The variant and maze for the next episode of some games. Each list has an entry for each, and null draws as usual. */
export interface NextEpisodes {
  /** The games' indexes. All of them by default. */
  readonly games?: ArrayLike<number>;
  readonly variantIds?: ArrayLike<number | null>;
  readonly mazeIds?: ArrayLike<number | null>;
}

export type ByAgent<Value> = Record<string, Value>;

export interface VecResetOptions extends Omit<ResetOptions, 'seed'> {
  /** Game i gets `seed + i`, or `seed/i` for a string, or its own entry of a list. */
  readonly seed?: Seed | null | readonly (Seed | null)[];
  /** Resets only the games with a true entry. */
  readonly mask?: ArrayLike<number | boolean>;
}

const schemas = new Map<string, z.ZodType>();

/** Refuses a misspelt key, and a bare seed in place of `{ seed }`. */
export function checkKeys(settings: unknown, method: string, keys: readonly string[]): void {
  if (typeof settings !== 'object' || settings === null) {
    throw new PacmanGymError(
      `${method}() takes its settings as an object, such as { seed: 0 }, not ${show(settings)}.`,
    );
  }
  let schema = schemas.get(keys.join());
  if (schema === undefined) {
    schema = record(Object.fromEntries(keys.map((key) => [key, z.unknown().optional()])));
    schemas.set(keys.join(), schema);
  }
  validate(schema, settings, `${method} option`);
}

export function checkAction(action: unknown, whose = ''): asserts action is number {
  if (Number.isInteger(action) && (action as number) >= 0 && (action as number) < ACTION_NAMES.length) return;
  const choices = ACTION_NAMES.map((name, index) => `${index} ${name}`).join(', ');
  throw new PacmanGymError(`Bad action${whose}: ${show(action)}. Use one of the integers ${choices}.`);
}

export function checkByAgent(actions: unknown, what: string, example: string): void {
  if (Object.prototype.toString.call(actions) === '[object Object]') return;
  throw new PacmanGymError(
    `step() takes ${what} for each agent, such as { pacman: ${example} }, not ${show(actions)}.`,
  );
}

function checkLength(list: unknown, count: number, what: string): asserts list is ArrayLike<unknown> {
  const length = typeof list === 'object' ? (list as ArrayLike<unknown> | null)?.length : undefined;
  if (length === count) return;
  const given = length === undefined ? show(list) : `a list of ${length}`;
  throw new PacmanGymError(
    `The batch has ${count} games, and got ${given} as ${what}. Give one entry for each game.`,
  );
}

/** `instanceof` fails for an array from another realm, such as a Buffer under jest. */
const isBytes = (list: ArrayLike<number>): list is Uint8Array =>
  Reflect.get(list, Symbol.toStringTag) === 'Uint8Array';

/** A byte above 4, plus 3, is at least 8. This runs for every game at every step, so it avoids a branch for each. */
function areAllActions(bytes: Uint8Array): boolean {
  let bits = 0;
  let at = bytes.length;
  for (; at >= 4; at -= 4)
    bits |= (bytes[at - 1] + 3) | (bytes[at - 2] + 3) | (bytes[at - 3] + 3) | (bytes[at - 4] + 3);
  while (at > 0) bits |= bytes[--at] + 3;
  return bits < 8;
}

/** Checks a batch's actions as it copies them into `checked`. */
export function readActions(actions: ArrayLike<number>, checked: Uint8Array, what = 'actions'): void {
  checkLength(actions, checked.length, what);
  if (isBytes(actions) && areAllActions(actions)) return checked.set(actions);
  for (let slot = 0; slot < checked.length; slot++) {
    const action = actions[slot];
    if (typeof action !== 'number' || (action & 7) !== action || action > 4)
      checkAction(action, ` for game ${slot}${what === 'actions' ? '' : ` in ${what}`}`);
    checked[slot] = action;
  }
}

export function checkStarted(status: Status, subject = 'The env'): void {
  if (status === Status.Unstarted)
    throw new PacmanGymError(`${subject} has not been reset. Call reset() first.`);
}

export function checkPlaying(status: Status, subject = 'The env', fix = 'reset()'): void {
  checkStarted(status, subject);
  if (status === Status.Playing) return;
  const ending = status === Status.Terminated ? 'terminated' : 'truncated';
  throw new PacmanGymError(
    `${subject} cannot step, since its episode has ended (${ending}). Call ${fix} first.`,
  );
}

export function checkCanStep(status: Uint8Array, autoresetMode: AutoresetMode): void {
  const slot = autoresetMode === 'disabled' ? firstNotPlaying(status) : status.indexOf(Status.Unstarted);
  if (slot >= 0) checkPlaying(status[slot], `Game ${slot}`, 'reset({ mask })');
}

function firstNotPlaying(status: Uint8Array): number {
  for (let slot = 0; slot < status.length; slot++) if (status[slot] !== Status.Playing) return slot;
  return -1;
}

/** The seed of each game in a batch, or null for those that go on from their last. */
export function seedsOf(seed: VecResetOptions['seed'], count: number): (Seed | null)[] {
  if (typeof seed === 'object' && seed !== null) checkLength(seed, count, 'seed');
  else if (seed != null) checkSeed(seed);
  return Array.from({ length: count }, (_, slot) => {
    const own =
      typeof seed === 'object' || seed === undefined ? (seed?.[slot] ?? null) : seedOfSlot(seed, slot);
    if (own !== null) checkSeed(own);
    return own;
  });
}

export const keyOrNull = (seed: Seed | null | undefined): EpisodeKey | null =>
  seed == null ? null : keyOf(seed);

/** The games that a reset's mask picks. */
export function slotsOf(mask: VecResetOptions['mask'], count: number): number[] {
  const all = Array.from({ length: count }, (_, slot) => slot);
  if (mask === undefined) return all;
  checkLength(mask, count, 'mask');
  const odd = all.find((slot) => ![0, 1, false, true].includes(mask[slot]));
  if (odd === undefined) return all.filter((slot) => mask[slot]);
  throw new PacmanGymError(
    `Bad mask entry for game ${odd}: ${show(mask[odd])}. Use true or false, or 1 or 0.`,
  );
}

export function checkCount(count: number): void {
  if (Number.isSafeInteger(count) && count >= 1) return;
  throw new PacmanGymError(`Bad number of games: ${show(count)}. Use a whole number, 1 or more.`);
}

export function checkIndex(index: unknown, count: number): asserts index is number {
  if (Number.isInteger(index) && (index as number) >= 0 && (index as number) < count) return;
  throw new PacmanGymError(
    `There is no game ${show(index)} in this batch. Use an index from 0 to ${count - 1}.`,
  );
}

/** The games of `setNextEpisodes`, and each one's choice. */
export function readNextEpisodes(
  next: NextEpisodes,
  setup: Setup,
  count: number,
): [slots: number[], choices: EpisodeChoice[]] {
  const list = z
    .custom<ArrayLike<unknown>>(
      (value) => typeof value === 'object' && value && 'length' in value,
      'Give a list',
    )
    .nullish();
  const { games, variantIds, mazeIds } = validate(
    record({ games: list, variantIds: list, mazeIds: list }),
    next,
    'setNextEpisodes option',
  );
  if (!variantIds && !mazeIds)
    throw new PacmanGymError('setNextEpisodes() has nothing to set. Give variantIds, mazeIds or both.');
  const length = games?.length ?? count;
  const uneven = [variantIds, mazeIds].find((ids) => ids && ids.length !== length);
  if (uneven || length > count) {
    throw new PacmanGymError(
      `setNextEpisodes() got ${uneven?.length ?? length} ids for ${length} games of a batch of ${count}. Give one id for each game, once.`,
    );
  }
  const slots = games ? (Array.from(games) as number[]) : slotsOf(undefined, count);
  for (const slot of slots) checkIndex(slot, count);
  if (new Set(slots).size < length)
    throw new PacmanGymError('setNextEpisodes() got a game twice. Name each game once.');
  const choices = slots.map((_, index) => {
    const [variantId, mazeId] = [variantIds?.[index], mazeIds?.[index]];
    if (variantIds && variantId !== null) setup.checkVariantId(variantId);
    if (mazeIds && mazeId !== null) checkMazeId(setup.pool, mazeId);
    return { variantId, mazeId } as EpisodeChoice;
  });
  return [slots, choices];
}
