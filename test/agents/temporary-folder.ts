import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives a function that names paths in a folder, which is removed after the test file. */
export function useTemporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pacman-gym-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (...names: string[]) => join(folder, ...names);
}
