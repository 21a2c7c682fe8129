import { readFileSync, statSync } from 'node:fs';
import { PacmanGymError } from '../env/core/errors.js';
import { decodeText } from '../env/mazes/decode.js';

/** A string cannot hold much more, so a larger file is none of ours: a model, perhaps. */
export const MAX_TEXT_BYTES = 500 * 2 ** 20;

/** A stored file's text, whichever encoding it was last saved in. */
export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_TEXT_BYTES) throw new Error('too large for a file of ours');
    return decodeText(readFileSync(path));
  } catch (cause) {
    const [reason] = (cause as Error).message.split(',');
    throw new PacmanGymError(`Cannot read ${path} (${reason}). Is it the right file?`, { cause });
  }
}

/** Gives a file's text to `read`, whose errors then name the file. */
export function readWith<Content>(path: string, read: (text: string) => Content): Content {
  const text = readText(path);
  try {
    return read(text);
  } catch (error) {
    throw error instanceof PacmanGymError ? new PacmanGymError(`${path}: ${error.message}`) : error;
  }
}
