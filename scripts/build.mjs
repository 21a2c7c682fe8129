// Builds dist/: the TypeScript, then the step loop as WebAssembly, then the playground. Only what is stale is redone.
import { chmodSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';

run(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')]);
chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);

const compiled = join(ROOT, 'dist/env/wasm/compiled.js');
const builtAt = readFileSync(compiled, 'utf8').startsWith('// Made by') ? statSync(compiled).mtimeMs : 0;
const isStale = ['env', 'compiler'].some((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).some(
    (file) => statSync(join(ROOT, folder, file)).mtimeMs > builtAt,
  ),
);
// The optimiser is itself WebAssembly, and runs too briefly to repay V8's own optimising of it.
if (isStale) run(process.execPath, ['--liftoff-only', 'dist/compiler/main.js']);

await import('./build-playground.mjs');
