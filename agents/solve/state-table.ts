import { MERGED } from '../../env/core/merged-state.js';
import { Mark } from '../../env/engine/board-tables.js';
import type { Game } from '../../env/engine/game.js';
import { Field, Ghost, type GhostAt } from '../../env/engine/state.js';

const EMPTY = -1;

/** FNV by the word. CRC-32 by the byte makes a whole `solve` a fifth slower. */
function hashState(state: Int32Array): number {
  let hash = 0x811c9dc5 | 0;
  for (let word = 0; word < state.length; word++) {
    hash = Math.imul(hash ^ state[word], 0x01000193);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Numbers a game's states as they are met. States that differ only in their bookkeeping share a number. */
export class StateTable {
  size = 0;
  readonly #ignored: number[];
  readonly #key: Int32Array;
  #states: Int32Array;
  /** Open addressing, at most half full. */
  #buckets = new Int32Array(1024).fill(EMPTY);

  constructor(game: Game) {
    this.#ignored = bookkeepingOf(game);
    this.#key = new Int32Array(game.state.length);
    this.#states = new Int32Array((this.#buckets.length / 2) * game.state.length);
  }

  /** The state with this number. Its bookkeeping is all 0, and it is marked as merged. */
  at(index: number): Int32Array {
    const words = this.#key.length;
    return this.#states.subarray(index * words, (index + 1) * words);
  }

  find(state: Int32Array): number | undefined {
    const index = this.#buckets[this.#bucketOf(state)];
    return index === EMPTY ? undefined : index;
  }

  /** The number of a state, which is the next free one if it is new. */
  add(state: Int32Array): number {
    if (this.size === this.#buckets.length / 2) this.#grow();
    const bucket = this.#bucketOf(state);
    if (this.#buckets[bucket] === EMPTY) {
      this.#states.set(this.#key, this.size * this.#key.length);
      this.#buckets[bucket] = this.size++;
    }
    return this.#buckets[bucket];
  }

  /** The bucket that holds the state, or else the empty one where it belongs. */
  #bucketOf(state: Int32Array): number {
    const key = this.#key;
    key.set(state);
    for (const field of this.#ignored) key[field] = 0;
    key[Field.Steps] = MERGED;
    const last = this.#buckets.length - 1;
    let bucket = hashState(key) & last;
    while (this.#buckets[bucket] !== EMPTY && !this.#isKey(this.#buckets[bucket]))
      bucket = (bucket + 1) & last;
    return bucket;
  }

  #isKey(index: number): boolean {
    const key = this.#key;
    for (let word = 0; word < key.length; word++) {
      if (this.#states[index * key.length + word] !== key[word]) return false;
    }
    return true;
  }

  #grow(): void {
    const states = new Int32Array(this.#states.length * 2);
    states.set(this.#states);
    this.#states = states;
    this.#buckets = new Int32Array(this.#buckets.length * 2).fill(EMPTY);
    for (let index = 0; index < this.size; index++) this.#buckets[this.#bucketOf(this.at(index))] = index;
  }
}

/** The fields that have no bearing on what happens next. */
function bookkeepingOf({ ruleSet, rules, board, ghostsEnd }: Game): number[] {
  const fields: number[] = [Field.Tick, Field.LastAction, Field.Meetings];
  fields.push(Field.RandomLow, Field.RandomHigh, Field.KeyLow, Field.KeyHigh);
  if (!ruleSet.readsScore) fields.push(Field.Score);
  if (!board.marks.some((marks) => marks & Mark.House)) fields.push(Field.HouseDots, Field.HouseWait);
  if (rules.levels === 0) fields.push(Field.Clears);
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    fields.push(ghost + Ghost.TimesEaten, ghost + Ghost.Catches);
  }
  return fields;
}
