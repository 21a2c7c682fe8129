// A TF.js model as JSON, handled without loading TF.js.
import { z } from 'zod';

export const SAVED_MODEL = z.object({
  modelTopology: z.record(z.string(), z.unknown()),
  weightSpecs: z.array(
    z.object({ name: z.string(), shape: z.array(z.int().min(0)), dtype: z.literal('float32') }),
  ),
  /** The weights, one after another, in base64. */
  weightData: z.string(),
});
export type SavedModel = z.output<typeof SAVED_MODEL>;
