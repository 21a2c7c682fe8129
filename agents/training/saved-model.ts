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

export function toBase64(bytes: Uint8Array): string {
  const CHUNK = 8192;
  let text = '';
  for (let start = 0; start < bytes.length; start += CHUNK) {
    text += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
  }
  return btoa(text);
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}
