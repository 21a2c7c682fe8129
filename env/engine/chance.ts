// Every random event passes through `pick` or `happens`. They sample, unless the game has a script, which then decides.
import { type Direction, type Exits, countOf, firstOf } from './direction.js';
import type { Game } from './game.js';
import { Field, type Real } from './state.js';

const enum Draw {
  Bits = 24,
  Range = 1 << Bits,
}

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** 24 bits from Blackman and Vigna's xoroshiro64** generator, whose two words keep the state small. */
function draw(state: Int32Array): number {
  const low = state[Field.RandomLow];
  const mixed = state[Field.RandomHigh] ^ low;
  state[Field.RandomLow] = rotate(low, 26) ^ mixed ^ (mixed << 9);
  state[Field.RandomHigh] = rotate(mixed, 13);
  return Math.imul(rotate(Math.imul(low, 0x9e3779bb), 5), 5) >>> (32 - Draw.Bits);
}

/** An integer from 0 to `count - 1`. */
export function pick(game: Game, count: number): number {
  if (game.script !== null) return game.script.pick(count);
  return ((draw(game.state) * count) / Draw.Range) | 0;
}

export function happens(game: Game, probability: Real): boolean {
  if (probability <= 0 || probability >= 1) return probability >= 1;
  if (game.script !== null) return game.script.happens(probability);
  return draw(game.state) < probability * Draw.Range;
}

export function pickExit(game: Game, exits: Exits): Direction {
  let rest = exits;
  for (let skip = pick(game, countOf(exits)); skip > 0; skip--) rest &= rest - 1;
  return firstOf(rest);
}

/** Murmur3's finaliser: a one-to-one scramble of 32 bits. */
export function scramble(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** Stores an episode's 64-bit key, and starts the generator from it. */
export function seedChance(state: Int32Array, keyLow: number, keyHigh: number): void {
  state[Field.KeyLow] = keyLow;
  state[Field.KeyHigh] = keyHigh;
  const high = scramble(keyHigh ^ scramble(keyLow ^ 0x7f4a7c15));
  state[Field.RandomHigh] = high;
  // The generator would stick at two zero words.
  state[Field.RandomLow] = scramble(keyLow ^ high) || 1;
}

/** The low word of the next episode's key. The key depends on this one's alone, and not on how this one was played. */
export const nextKeyLow = (state: Int32Array): number => (state[Field.KeyLow] + 0x9e3779b9) | 0;

/** Restarts a game's generator from a 32-bit integer, and keeps nothing of its old state or key. */
export function reseed(game: Game, seed: number): void {
  seedChance(game.state, seed, 0);
}
