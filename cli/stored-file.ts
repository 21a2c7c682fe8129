import { statSync } from 'node:fs';
import { kindOfFile } from '../env/core/stored.js';
import { MAX_TEXT_BYTES, readText } from '../files/read.js';

/** Which of our JSON files an argument names, if any. */
export function kindOfFileAt(path: string): ReturnType<typeof kindOfFile> {
  const file = statSync(path, { throwIfNoEntry: false });
  return file?.isFile() && file.size <= MAX_TEXT_BYTES ? kindOfFile(readText(path)) : undefined;
}
