// The last few frames as one observation, oldest first: end to end if flat, else along the channel axis.
// Frames of a large image differ in a few bytes, so a step moves only those: 40 times as fast on four `grid` frames.
import { type Allocate, allocateObservations, asBytes } from '../core/buffers.js';
import { PacmanGymError } from '../core/errors.js';
import { type BoxSpace, type ObservationArray, bytesOf } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Field } from '../engine/state.js';
import { copyEight } from '../wasm/intrinsics.js';
import type { Encoder, ObservationPlan } from './encoder.js';
import { Journal } from './journal.js';

/** It works on bytes, whatever the type of the numbers. */
export class FrameStack implements Encoder {
  readonly inner: Encoder;
  /** All games share one journal. */
  readonly drawsInOrder = true;
  private readonly out: Uint8Array;
  /** Each game's newest frame, which `inner` keeps. */
  private readonly frames: Uint8Array;
  private readonly size: number;
  /** How many bytes of one frame lie together: a pixel's channels if they come last, or else all. */
  private readonly run: number;

  private readonly journal: Journal;
  /** Where each byte of a frame lies in the stack's oldest frame. */
  private readonly places: Int32Array;
  /** For each game, a ring with a list for each frame: a count, then the places in the stack where it differs from the one before. */
  private readonly changes: Int32Array;
  private readonly listWords: number;
  /** For each game, the steps for which its ring still lacks a list, so that whole frames must move. */
  private readonly wholeMoves: Uint8Array;

  constructor(
    plan: ObservationPlan,
    private readonly depth: number,
    out: ObservationArray,
    count: number,
    allocate: Allocate,
  ) {
    const space = plan.space as BoxSpace;
    const { changesAStep = 0 } = plan;
    const frames = allocateObservations(space, count, allocate);
    this.out = asBytes(out);
    this.frames = asBytes(frames);
    this.size = bytesOf(space);
    const run = (this.run =
      space.channels === 'last' ? space.shape[2] * frames.BYTES_PER_ELEMENT : this.size);
    this.journal = new Journal(changesAStep, allocate);
    this.places = new Int32Array(changesAStep && this.size).map(
      (_, at) => at + (at - (at % run)) * (depth - 1),
    );
    this.listWords = changesAStep + 1;
    this.changes = allocate(Int32Array, count * depth * this.listWords);
    this.wholeMoves = allocate(Uint8Array, count);
    this.inner = plan.createEncoder(frames, count, allocate, this.journal);
  }

  get perGame(): readonly unknown[] | undefined {
    return this.inner.perGame;
  }

  useBoard(game: Game, slot: number): void {
    this.inner.useBoard?.(game, slot);
  }

  drawBoard(game: Game, slot: number): void {
    this.inner.drawBoard(game, slot);
    this.wholeMoves[slot] = this.depth;
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    this.inner.eraseDot(game, slot, tile);
  }

  drawActors(game: Game, slot: number): void {
    const { depth, wholeMoves } = this;
    const step = game.state[Field.Steps];
    this.inner.drawActors(game, slot);
    if (step === 0) this.fill(slot);
    else {
      const isKnown = this.listWords > 1 && this.journal.entries[0] < this.listWords;
      if (!isKnown) wholeMoves[slot] = depth;
      const movesWhole = wholeMoves[slot] > 0;
      if (movesWhole) this.moveWhole(slot);
      else this.moveChanges(slot, step % depth);
      if (isKnown) this.takeChanges(slot, step % depth, movesWhole);
    }
    this.journal.entries[0] = 0;
  }

  /** A game's stack, which is the only thing about it that its state does not give. */
  save(slot: number): Uint8Array {
    return this.out.subarray(slot * this.size * this.depth, (slot + 1) * this.size * this.depth);
  }

  load(slot: number, stack: Uint8Array): void {
    this.save(slot).set(stack);
    this.wholeMoves[slot] = this.depth;
  }

  /** An episode's first frame fills the whole stack. */
  private fill(slot: number): void {
    const { depth } = this;
    this.copyNewest(slot, 0);
    for (let list = 0; list < depth; list++) this.changes[(slot * depth + list) * this.listWords] = 0;
    this.wholeMoves[slot] = 0;
  }

  /** Shifting the whole stack by one run drops each oldest run, and frees the place of each newest. */
  private moveWhole(slot: number): void {
    const start = slot * this.size * this.depth;
    this.out.copyWithin(start, start + this.run, start + this.size * this.depth);
    this.copyNewest(slot, this.depth - 1);
    this.wholeMoves[slot]--;
  }

  /** Writes the newest frame in the place of each from `firstFrame` on. */
  private copyNewest(slot: number, firstFrame: number): void {
    const { out, frames, size, run, depth } = this;
    for (let frame = firstFrame; frame < depth; frame++) {
      const first = slot * size * depth + frame * run;
      if (run === size) out.set(frames.subarray(slot * size, (slot + 1) * size), first);
      else copyRuns(out, first, run * depth, frames, slot * size, (slot + 1) * size, run);
    }
  }

  /** From the oldest on, each frame but the newest takes from the next just the bytes in which they differ. */
  private moveChanges(slot: number, newestList: number): void {
    const { out, changes, listWords, size, run, depth } = this;
    let list = newestList;
    for (let frame = 0; frame < depth - 1; frame++) {
      list = list + 1 === depth ? 0 : list + 1;
      const first = (slot * depth + list) * listWords;
      const start = slot * size * depth + frame * run;
      for (let entry = first + changes[first]; entry > first; entry--)
        out[start + changes[entry]] = out[start + run + changes[entry]];
    }
  }

  /** Brings the newest frame up to date from the journal, and lists what changed, or all if the old bytes are gone. */
  private takeChanges(slot: number, list: number, listsAll: boolean): void {
    const { out, frames, places, changes, listWords, size, depth } = this;
    const { entries } = this.journal;
    const newest = slot * size * depth + this.run * (depth - 1);
    const first = (slot * depth + list) * listWords;
    const frameStart = slot * size;
    const always = Number(listsAll);
    let count = 0;
    for (let entry = entries[0]; entry > 0; entry--) {
      const place = places[entries[entry] - frameStart];
      const byte = frames[entries[entry]];
      changes[first + 1 + count] = place;
      count += Number(out[newest + place] !== byte) | always;
      out[newest + place] = byte;
    }
    changes[first] = count;
  }
}

/** Copies the runs from `first` to `end`, each `stride` after the last. */
function copyRuns(
  out: Uint8Array,
  to: number,
  stride: number,
  bytes: Uint8Array,
  first: number,
  end: number,
  run: number,
): void {
  for (let from = first, at = to; from < end; from += run, at += stride) {
    if (run >= 8 && run <= 16) {
      // The two halves overlap.
      copyEight(out, at, bytes, from);
      copyEight(out, at + run - 8, bytes, from + run - 8);
    } else for (let index = 0; index < run; index++) out[at + index] = bytes[from + index];
  }
}

export function stackFrames(plan: ObservationPlan, depth: number): ObservationPlan {
  const { space } = plan;
  if (depth === 1) return plan;
  if (space.type === 'discrete') {
    throw new PacmanGymError('"discrete" observations cannot be stacked. Leave frameStack at 1.');
  }
  const axis = space.channels === 'last' ? 2 : 0;
  const shape = space.shape.map((side, index) => (index === axis ? side * depth : side));
  const isFullyNamed = space.names?.length === space.shape[axis];
  const ages = Array.from({ length: depth }, (_, frame) =>
    frame === depth - 1 ? '' : `[-${depth - 1 - frame}]`,
  );
  const { names, ...unnamed } = space;
  return {
    space: {
      ...unnamed,
      shape,
      ...(names && isFullyNamed && { names: ages.flatMap((age) => names.map((name) => name + age)) }),
    },
    cacheBytes: (extent) =>
      plan.cacheBytes(extent) + bytesOf(space) + 4 * depth * (1 + (plan.changesAStep ?? 0)),
    sharedBytes: (plan.sharedBytes ?? 0) + (plan.changesAStep ? 4 * (bytesOf(space) + plan.changesAStep) : 0),
    fitsAnyBoard: plan.fitsAnyBoard,
    createEncoder: (out, count, allocate) => new FrameStack(plan, depth, out, count, allocate),
  };
}
