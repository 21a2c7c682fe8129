import { readFileSync, statSync } from 'node:fs';
import { PacmanGymError } from '../env/errors.js';
import { decodeText } from '../env/mazes/decode.js';
import { checkSourceLength } from '../env/mazes/parse.js';

/** A maze file as the `maze` option takes it, whichever encoding it was saved in. */
export function readMazeFile(path: string): { text: string } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new PacmanGymError(`There is no maze file at ${path}. Check the path.`);
  if (stats.isDirectory()) throw new PacmanGymError(`${path} is a folder. Name a maze file in it.`);
  checkSourceLength(stats.size);
  return { text: decodeText(readFileSync(path)) };
}
