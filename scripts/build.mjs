// Compiles the TypeScript into dist/. The compiler redoes only what has changed.
import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';

run(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')]);
chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);
