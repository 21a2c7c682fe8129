import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PacmanGymError } from '../env/errors.js';

/** Refuses, before any work is done, a file that could not be written or that would replace one of `others`. */
export function checkOutputPath(path: string, ...others: (string | undefined)[]): void {
  const isFolder = (at: string): boolean => statSync(at, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (isFolder(resolve(path))) throw new PacmanGymError(`"${path}" is a folder. Name a file to write.`);
  if (!isFolder(dirname(path))) {
    throw new PacmanGymError(`Cannot write ${path}: there is no folder ${dirname(path)}. Create it first.`);
  }
  if (others.some((other) => other !== undefined && resolve(other) === resolve(path))) {
    throw new PacmanGymError(
      `Writing ${path} would replace another file of this command. Choose another name.`,
    );
  }
}
