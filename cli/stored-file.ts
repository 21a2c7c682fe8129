import { readFileSync, statSync } from 'node:fs';
import { kindOfFile } from '../env/core/stored.js';
import { decodeText } from '../env/mazes/decode.js';

/** A string cannot hold much more, so a larger file is none of ours: a model, perhaps. */
const MAX_BYTES = 500 * 2 ** 20;

/** Which of our JSON files an argument names, if any. */
export function kindOfFileAt(path: string): ReturnType<typeof kindOfFile> {
  const file = statSync(path, { throwIfNoEntry: false });
  return file?.isFile() && file.size <= MAX_BYTES ? kindOfFile(decodeText(readFileSync(path))) : undefined;
}
