import { scramble } from '../engine/chance.js';

/** A key, and a counter that is scrambled with it. Seeding seedrandom would take longer than making the maze. */
export type Rng = Int32Array;

export function seedRng(rng: Rng, id: number): void {
  rng[0] = scramble((id + 1) | 0);
  rng[1] = 0;
}

/** A whole number from 0 to `count - 1`. */
export function randomInt(rng: Rng, count: number): number {
  rng[1] += 0x9e3779b9;
  return ((scramble(scramble(rng[1]) ^ rng[0]) >>> 0) * 2 ** -32 * count) | 0;
}
