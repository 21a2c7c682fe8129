import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isStale } from './files.mjs';
import { run } from './run.mjs';

const STEP_LOOP = 'dist/env/batch/compiled.js';
const PLAYGROUND_SOURCES = [
  'playground',
  'dist/env',
  'dist/evaluation',
  'dist/agents',
  'agents/shipped',
  'package-lock.json',
];

/**
 * Compiles the TypeScript into dist/, then the step loop to WebAssembly. Only what is stale is redone.
 * @param {string} root a folder with the sources and their packages
 */
export function compile(root) {
  run(process.execPath, ['node_modules/typescript/bin/tsc'], { cwd: root });
  removeOrphans(root);
  // tsc writes a placeholder in the step loop's place.
  const isPlaceholder = !readFileSync(join(root, STEP_LOOP), 'utf8').startsWith('// Made by');
  if (isPlaceholder || isStale(root, STEP_LOOP, ['env', 'compiler'])) {
    // The optimiser is itself WebAssembly, and runs too briefly to repay V8's own optimising of it.
    run(process.execPath, ['--liftoff-only', 'dist/compiler/main.js'], { cwd: root });
  }
}

/**
 * Builds the playground into dist/, if it is stale.
 * @param {string} root a folder that `compile` has been run on
 */
export function buildPlayground(root) {
  if (!isStale(root, 'dist/playground/index.html', PLAYGROUND_SOURCES)) return;
  run(process.execPath, ['node_modules/vite/bin/vite.js', 'build', 'playground', '--logLevel', 'warn'], {
    cwd: root,
  });
}

/**
 * tsc keeps the output of a source that is gone. It would be packed, and an old command would still run.
 * @param {string} root
 */
function removeOrphans(root) {
  for (const file of readdirSync(join(root, 'dist'), { recursive: true, encoding: 'utf8' })) {
    const stem = /^(.*)\.d\.ts$/.exec(file)?.[1];
    if (!stem || existsSync(join(root, `${stem}.ts`))) continue;
    for (const ending of ['.js', '.d.ts']) rmSync(join(root, 'dist', stem + ending), { force: true });
  }
}
