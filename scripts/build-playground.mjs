// Bundles the playground into dist/playground, if anything that goes into it has changed. Run it after the compiler.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './run.mjs';

const SOURCES = ['playground', 'dist/env', 'dist/agents', 'agents/shipped', 'package-lock.json'];

/**
 * When a file, or anything in a folder, last changed. A folder's own time shows that a file was removed.
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  if (!existsSync(path)) return 0;
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

const builtAt = lastChange(join(ROOT, 'dist/playground/index.html'));
if (SOURCES.some((source) => lastChange(join(ROOT, source)) >= builtAt)) {
  const { build } = await import('vite');
  await build({ root: join(ROOT, 'playground'), logLevel: 'warn' });
}
