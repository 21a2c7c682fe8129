import { mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PacmanGymError } from '../env/core/errors.js';

/** Before any work is done, makes a file's folder. It refuses a file that would replace a folder or one of `others`. */
export function prepareToWrite(path: string, ...others: (string | undefined)[]): void {
  mkdirSync(dirname(path), { recursive: true });
  if (statSync(resolve(path), { throwIfNoEntry: false })?.isDirectory())
    throw new PacmanGymError(`"${path}" is a folder. Name a file to write.`);
  if (others.some((other) => other !== undefined && resolve(other) === resolve(path))) {
    throw new PacmanGymError(
      `Writing ${path} would replace another file of this command. Choose another name.`,
    );
  }
}

/** An agent's name as part of a file's. */
export const fileStem = (name: string): string => name.replace(/[^\w-]+/g, '_').toLowerCase();
