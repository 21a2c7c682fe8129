import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PacmanGymError, suggest } from '../env/core/errors.js';
import { BUILT_IN_MAZES } from '../env/mazes/built-in.js';
import { readText } from '../files/read.js';
import { checkSourceLength } from '../env/mazes/parse.js';

/** A maze file as the `maze` option takes it, whichever encoding it was saved in. */
export function readMazeFile(path: string): { text: string } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw missing(path);
  if (stats.isDirectory()) throw new PacmanGymError(`${path} is a folder. Name a maze file in it.`);
  checkSourceLength(stats.size);
  return { text: readText(path) };
}

function missing(path: string): PacmanGymError {
  // Berkeley's commands leave out the folder and the extension, and Windows hides the .txt that Notepad adds.
  const meant = [`${path}.lay`, join('layouts', `${path}.lay`), `${path}.txt`].find(existsSync);
  if (meant) return new PacmanGymError(`There is no maze file at ${path}. Did you mean ${meant}?`);
  if (/[./\\]/.test(path)) return new PacmanGymError(`There is no maze file at ${path}. Check the path.`);
  return new PacmanGymError(`There is no file or built-in maze "${path}". ${suggest(path, BUILT_IN_MAZES)}`);
}
