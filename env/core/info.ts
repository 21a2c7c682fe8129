import { type Game, latest } from '../engine/game.js';
import { Event, type Events, Field, ghostsEatenIn } from '../engine/state.js';

export interface Info {
  score: number;
  lives: number;
  level: number;
  /** What must still be eaten to clear the board. */
  dotsLeft: number;
  /** Whether the board has been emptied at least once in this episode. */
  cleared: boolean;
  /** Which maze of a list or a pool this is. 0 if there is only one, and -1 for the maze of a given state. */
  mazeId: number;
  // What happened in this step.
  dotsEaten: number;
  powerPelletsEaten: number;
  ghostsEaten: number;
  fruitEaten: number;
  deaths: number;
  clears: number;
  /** The index of the ghost that caught Pac-Man, or -1. */
  caughtBy: number;
  /** Where, as `y * width + x`, or -1. */
  caughtAt: number;
  /** Which variant this episode is of. Only an env with `variants` has it. */
  variantId?: number;
}

export type InfoKey = Exclude<keyof Info, 'variantId'>;

/** A batch's infos: an array for each key, with an entry for each game. `cleared` is 0 or 1. */
export type Infos = { readonly [Key in keyof Info]: Int32Array };

export const INFO_KEYS: readonly InfoKey[] = [
  ...(['score', 'lives', 'level', 'dotsLeft', 'cleared', 'mazeId'] as const),
  ...(['dotsEaten', 'powerPelletsEaten', 'ghostsEaten', 'fruitEaten', 'deaths', 'clears'] as const),
  ...(['caughtBy', 'caughtAt'] as const),
];

export const infoKeysOf = (hasVariants: boolean): (keyof Info)[] => [
  ...INFO_KEYS,
  ...(hasVariants ? ['variantId' as const] : []),
];

export function infosFrom(keys: readonly (keyof Info)[], arrayOf: (key: keyof Info) => Int32Array): Infos {
  return Object.fromEntries(keys.map((key) => [key, arrayOf(key)])) as Infos;
}

export function infoAt(infos: Infos, slot: number): Info {
  const info: Info = {
    score: infos.score[slot],
    lives: infos.lives[slot],
    level: infos.level[slot],
    dotsLeft: infos.dotsLeft[slot],
    cleared: infos.cleared[slot] === 1,
    mazeId: infos.mazeId[slot],
    dotsEaten: infos.dotsEaten[slot],
    powerPelletsEaten: infos.powerPelletsEaten[slot],
    ghostsEaten: infos.ghostsEaten[slot],
    fruitEaten: infos.fruitEaten[slot],
    deaths: infos.deaths[slot],
    clears: infos.clears[slot],
    caughtBy: infos.caughtBy[slot],
    caughtAt: infos.caughtAt[slot],
  };
  if (infos.variantId) info.variantId = infos.variantId[slot];
  return info;
}

/** Writes the infos that describe the game as it stands. `countEvents` writes those of the step. */
export function writeTotals(infos: Infos, slot: number, { state }: Game): void {
  infos.score[slot] = state[Field.Score];
  infos.lives[slot] = state[Field.Lives];
  infos.level[slot] = state[Field.Level];
  infos.dotsLeft[slot] = state[Field.DotsLeft];
  infos.cleared[slot] = state[Field.Clears] > 0 ? 1 : 0;
  infos.mazeId[slot] = state[Field.MazeId];
}

export function countEvents(infos: Infos, slot: number, events: Events): void {
  if (events & Event.Dot) infos.dotsEaten[slot]++;
  if (events === Event.Dot) return;
  if (events & Event.PowerPellet) infos.powerPelletsEaten[slot]++;
  if (events & Event.Fruit) infos.fruitEaten[slot]++;
  if (events & Event.Clear) infos.clears[slot]++;
  infos.ghostsEaten[slot] += ghostsEatenIn(events);
  if (events & Event.Death) {
    infos.deaths[slot]++;
    infos.caughtBy[slot] = latest.caughtBy;
    infos.caughtAt[slot] = latest.caughtAt;
  }
}

/** Undoes `countEvents`, where `events` holds the bits of all that was counted. */
export function forgetEvents(infos: Infos, slot: number, events: Events): void {
  infos.dotsEaten[slot] = 0;
  if (events === Event.Dot) return;
  infos.powerPelletsEaten[slot] = infos.ghostsEaten[slot] = infos.fruitEaten[slot] = 0;
  infos.deaths[slot] = infos.clears[slot] = 0;
  infos.caughtBy[slot] = infos.caughtAt[slot] = -1;
}
