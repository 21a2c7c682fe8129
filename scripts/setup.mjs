// Makes a fresh clone ready to run: installs the locked packages if any is missing, then builds.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

/** Optional packages do not count: tfjs-node cannot install everywhere. */
function packagesAreCurrent() {
  const { packages } = readJson('package-lock.json');
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return (
      existsSync(join(ROOT, manifest)) &&
      readJson(manifest).version === packages[`node_modules/${name}`].version
    );
  });
}

if (packagesAreCurrent()) {
  await import('./build.mjs');
} else {
  console.error('Installing packages and building. This happens once.');
  // npm builds as it installs, through the `prepare` script. On Windows npm is a batch file, which needs a shell.
  const flags = ['--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['ci', ...flags], { shell: process.platform === 'win32' });
}
