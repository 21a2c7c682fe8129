// An observation from a user's space and encoder.
import { z } from 'zod';
import { PacmanGymError, show } from '../core/errors.js';
import { type ObservationArray, type Space, sizeOf } from '../core/spaces.js';
import { record, validate } from '../core/validate.js';
import type { Extent } from '../engine/extent.js';
import type { ObservationKind } from './encoder.js';
import { type GameView, viewOf } from './game-view.js';

export interface ObservationDefinition {
  /** The space, or a function of the largest width, height, ghosts and dots among the env's mazes that gives it. */
  readonly space: Space | ((extent: Extent) => Space);
  /** Writes one observation into `out`, which is zeros. It must depend on the view alone, or games will not repeat. */
  encode(game: GameView, out: ObservationArray): void;
}

const MAX_NUMBERS = 2 ** 26;

const BOX = record({
  type: z.literal('box'),
  shape: z.array(z.int().min(1)).min(1).max(3),
  dtype: z.enum(['float32', 'uint8']),
  low: z.number(),
  high: z.number(),
  channels: z.enum(['first', 'last']).optional(),
  names: z.array(z.string()).optional(),
})
  .refine(({ low, high }) => low < high, { path: ['high'], error: 'Make it more than "low"' })
  .refine(({ dtype, low, high }) => dtype !== 'uint8' || (low >= 0 && high <= 255), {
    path: ['dtype'],
    error: 'It holds only 0 to 255',
  })
  .refine(({ shape, channels }) => (shape.length === 3) === (channels !== undefined), {
    path: ['channels'],
    error: 'Give "first" or "last" for a shape of three numbers, and for no other',
  })
  .refine((space) => sizeOf(space) <= MAX_NUMBERS, {
    path: ['shape'],
    error: `Use at most ${MAX_NUMBERS} numbers`,
  });
const DISCRETE = record({
  type: z.literal('discrete'),
  n: z
    .int()
    .min(1)
    .max(2 ** 31 - 1),
});

const checkSpace = (space: unknown): Space =>
  validate(z.discriminatedUnion('type', [BOX, DISCRETE]), space, 'observation field', ['space']);

export function ownObservation(name: string, definition: ObservationDefinition): ObservationKind {
  const shape = {
    space: z.unknown(),
    encode: z.custom((value) => typeof value === 'function', 'Give a function'),
  };
  validate(record(shape), definition, 'observation field');
  const given = typeof definition.space === 'function' ? definition.space : checkSpace(definition.space);

  return (settings, { extent, viewer }) => {
    validate(record({}), settings, 'option', ['observation']);
    const space = typeof given === 'function' ? checkSpace(given({ ...extent })) : given;
    const size = sizeOf(space);
    const [low, high] = space.type === 'box' ? [space.low, space.high].map(Math.fround) : [0, space.n - 1];
    return {
      space,
      cacheBytes: () => 0,
      fitsAnyBoard: typeof given !== 'function',
      createEncoder(out) {
        // The user's code never sees the memory that other games share. Bytes would wrap round, and hide a 300.
        const one =
          space.type === 'box' && space.dtype === 'float32' ? new Float32Array(size) : new Int32Array(size);
        return {
          drawBoard() {},
          eraseDot() {},
          drawActors(game, slot) {
            const result: unknown = definition.encode(viewOf(game, viewer), one.fill(0));
            if (
              ArrayBuffer.isView(result) ? result !== one : Array.isArray(result) || result instanceof Promise
            )
              throw new PacmanGymError(
                `The observation ${show(name)} returned a result. Its encode must write into "out" at once.`,
              );
            const odd = one.findIndex((value) => !(value >= low && value <= high));
            if (odd >= 0) {
              throw new PacmanGymError(
                `The observation ${show(name)} wrote ${one[odd]} at index ${odd}. Its space allows ${low} to ${high}.`,
              );
            }
            out.set(one, slot * size);
          },
        };
      },
    };
  };
}
