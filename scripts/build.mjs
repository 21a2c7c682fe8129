// Makes a clone ready to run: installs the locked packages if need be, and builds whatever in dist/ is stale.
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildPlayground, compile } from './compile.mjs';
import { readJson, ROOT } from './files.mjs';
import { npm } from './run.mjs';

/** Optional packages do not count: tfjs-node cannot install everywhere. */
function hasPackages() {
  const { packages } = readJson(ROOT, 'package-lock.json');
  // As `prepare`, this may be the end of an install, whose choice of versions stands.
  const anyVersion = process.env.npm_lifecycle_event === 'prepare';
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const folder = `node_modules/${name}`;
    if (!existsSync(join(ROOT, folder, 'package.json'))) return false;
    return anyVersion || readJson(ROOT, folder, 'package.json').version === packages[folder].version;
  });
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  const { engines } = readJson(ROOT, 'package.json');
  console.error(
    `This is Node ${process.versions.node}, and pacman-gym needs ${engines.node}. See https://nodejs.org.`,
  );
  process.exit(1);
}

if (!hasPackages()) {
  console.error('Installing packages and building. This happens once.');
  npm('ci', ROOT);
}

compile(ROOT);
chmodSync(join(ROOT, 'dist/cli/main.js'), 0o755);
buildPlayground(ROOT);
