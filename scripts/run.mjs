import { spawnSync } from 'node:child_process';
import { ROOT } from './files.mjs';

/**
 * Runs a program in the checkout, and ends this process if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs one of npm's installing commands in a folder. It prints to stderr, so `npm pack` still gives only a name.
 * @param {string} command
 * @param {string} cwd
 */
export function npm(command, cwd) {
  const quiet = '--no-audit --no-fund --no-json --loglevel=error';
  // An npm that runs us hands down its own settings, as in `npm pack --dry-run` and `npm install --global`.
  const here = '--include=dev --no-dry-run --no-global --location=project --prefix=.';
  // On Windows npm is a batch file, which needs a shell.
  run(`npm ${command} ${here} ${quiet}`, [], { cwd, shell: true, stdio: ['ignore', 2, 2] });
}
