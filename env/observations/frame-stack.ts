// The last few frames as one observation, oldest first: end to end if flat, else along the channel axis.
import { allocateObservations, allocatePlain } from '../core/buffers.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { PacmanGymError } from '../core/errors.js';
import { type BoxSpace, type ObservationArray, bytesOf, sizeOf } from '../core/spaces.js';
import type { Encoder, ObservationPlan } from './encoder.js';
import { Field } from '../engine/state.js';

/** @notCompiled */
class FrameStack implements Encoder {
  private readonly frames: ObservationArray;
  private readonly inner: Encoder;
  private readonly size: number;
  /** How many numbers of one frame lie together: a pixel's channels if they come last, or else all. */
  private readonly run: number;

  constructor(
    plan: ObservationPlan,
    private readonly depth: number,
    private readonly out: ObservationArray,
    count: number,
  ) {
    const space = plan.space as BoxSpace;
    this.size = sizeOf(space);
    this.run = space.channels === 'last' ? space.shape[2] : this.size;
    this.frames = allocateObservations(space, count, allocatePlain);
    this.inner = plan.createEncoder(this.frames, count);
  }

  useBoard(game: Game, slot: number): void {
    this.inner.useBoard?.(game, slot);
  }

  drawBoard(game: Game, slot: number): void {
    this.inner.drawBoard(game, slot);
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    this.inner.eraseDot(game, slot, tile);
  }

  /** An episode's first frame fills the whole stack. */
  drawActors(game: Game, slot: number): void {
    this.inner.drawActors(game, slot);
    for (let push = game.state[Field.Steps] === 0 ? this.depth : 1; push > 0; push--) this.push(slot);
  }

  /** Shifting the whole stack by one run drops each oldest run, and frees the place of each newest. */
  private push(slot: number): void {
    const { out, frames, size, run, depth } = this;
    const start = slot * size * depth;
    out.copyWithin(start, start + run, start + size * depth);
    let to = start + run * (depth - 1);
    for (let from = slot * size; from < (slot + 1) * size; to += run * (depth - 1)) {
      for (const end = from + run; from < end;) out[to++] = frames[from++];
    }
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
    cacheBytes: (extent) => plan.cacheBytes(extent) + bytesOf(space),
    fitsAnyBoard: plan.fitsAnyBoard,
    createEncoder: (out, count) => new FrameStack(plan, depth, out, count),
  };
}
