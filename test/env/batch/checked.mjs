import { readFileSync } from 'node:fs';
import { PROGRAM } from '../../../dist/env/batch/compiled.js';

const CHECKED = JSON.parse(readFileSync(new URL('../../../dist/compiler/checked.json', import.meta.url)));

/** The batches that `make` makes run the checked program. */
export function withChecks(make) {
  const shipped = { ...PROGRAM };
  Object.assign(PROGRAM, CHECKED);
  try {
    return make();
  } finally {
    Object.assign(PROGRAM, shipped);
  }
}
