// A TF.js model as JSON, handled without loading TF.js.
import { z } from 'zod';

export const SAVED_MODEL = z.object({
  modelTopology: z.record(z.string(), z.unknown()),
  weightSpecs: z.array(
    z.object({ name: z.string(), shape: z.array(z.int().min(0)), dtype: z.literal('float32') }),
  ),
  /** The weights, one after another, in base64. */
  weightData: z.base64(),
});
export type SavedModel = z.output<typeof SAVED_MODEL>;

export function isNetwork(policy: unknown): policy is { model: SavedModel } {
  return z.object({ model: SAVED_MODEL }).safeParse(policy).success;
}
