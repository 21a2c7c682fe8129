import seedrandom from 'seedrandom';
import { PacmanGymError, show } from './errors.js';

/** Any non-negative integer, or a string. A number and its decimal text give the same game. */
export type Seed = number | bigint | string;

/** The 64 bits that seed an episode's generator, and draw its maze and variant. */
export type EpisodeKey = readonly [low: number, high: number];

/** A seed of this form is an episode's key, and is used as it stands. */
const EPISODE_SEED = /^episode:([0-9a-f]{8})([0-9a-f]{8})$/;

export function checkSeed(seed: unknown): asserts seed is Seed {
  const isInteger = typeof seed === 'bigint' || Number.isSafeInteger(seed);
  if (typeof seed === 'string' || (isInteger && (seed as number) >= 0)) return;
  throw new PacmanGymError(
    `Bad seed: ${show(seed)}. Use a non-negative integer (a bigint from 2^53 up) or a string.`,
  );
}

function generatorOf(seed: Seed): seedrandom.PRNG {
  checkSeed(seed);
  // seedrandom repeats its key, so without the terminator "1", "11" and "111" would give one stream.
  // It also keeps only the low byte of each character, which escaping makes up for.
  const text = String(seed).replace(/[^\x20-\x5b\x5d-\x7e]/g, (mark) => `\\${mark.charCodeAt(0)};`);
  return seedrandom(`${text}\0`);
}

/** A seeded stand-in for `Math.random`. */
export function createRandom(seed: Seed): () => number {
  return generatorOf(seed);
}

export function keyOf(seed: Seed): EpisodeKey {
  const match = typeof seed === 'string' ? EPISODE_SEED.exec(seed) : null;
  if (match) return [parseInt(match[2], 16) | 0, parseInt(match[1], 16) | 0];
  const generator = generatorOf(seed);
  return [generator.int32(), generator.int32()];
}

/** The key of a game that was never given a seed. */
export function randomKey(): EpisodeKey {
  const [low, high] = crypto.getRandomValues(new Int32Array(2));
  return [low, high];
}

export function seedOfKey([low, high]: EpisodeKey): string {
  const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, '0');
  return `episode:${hex(high)}${hex(low)}`;
}

/** In a batch, game i has `seed + i`, or `seed/i` for a string. An episode's own seed is the same in any slot. */
export function seedOfSlot(seed: Seed, slot: number): Seed {
  if (typeof seed !== 'string') return BigInt(seed) + BigInt(slot);
  return EPISODE_SEED.test(seed) ? seed : `${seed}/${slot}`;
}
