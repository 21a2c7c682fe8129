import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout's top folder. */
export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** @param {string[]} parts of the file's path */
export const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), 'utf8'));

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

/**
 * Whether an output is missing, or older than one of its sources.
 * @param {string} root where the other paths start
 * @param {string} output
 * @param {string[]} sources files or folders
 */
export function isStale(root, output, sources) {
  const builtAt = lastChange(join(root, output));
  return sources.some((source) => lastChange(join(root, source)) >= builtAt);
}
