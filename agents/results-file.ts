import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { readWith } from '../files/read.js';
import { parseResults, type Results } from '../evaluation/index.js';
import { cannotWrite, writeAtomically } from '../files/write.js';

/** Writes the file that `pacman-gym eval` compares with other agents. */
export async function saveResults(results: Results, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
    throw cannotWrite(path, error);
  });
  writeAtomically(path, `${JSON.stringify(results)}\n`);
}

/** Reads what `saveResults`, `pacman-gym eval --save` or Python's `save` wrote. */
export async function loadResults(path: string): Promise<Results> {
  return readWith(path, parseResults);
}
