// Bundles the server for the Python wheel: node scripts/bundle-server.mjs FOLDER
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT, run } from './run.mjs';

const ENTRY_POINTS = { 'private-server': 'bridge/private-server.ts' };

// CommonJS packages expect these. zeromq looks for its binaries in `${__dirname}/../build`.
const COMMONJS_GLOBALS = `
import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
const __dirname = import.meta.dirname;`;

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * For a bare clone, such as pip makes from a git URL: installs the locked packages, but not TF.js and the tools.
 * @returns {string} the folder that holds their node_modules
 */
function installPackages() {
  const folder = mkdtempSync(join(tmpdir(), 'pacman-gym-packages-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const manifest = readJson(join(ROOT, 'package.json'));
  const wanted = Object.entries(manifest.dependencies).filter(([name]) => !name.startsWith('@tensorflow/'));
  const dependencies = { ...Object.fromEntries(wanted), esbuild: manifest.devDependencies.esbuild };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  cpSync(join(ROOT, 'package-lock.json'), join(folder, 'package-lock.json'));
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['install', ...flags], { cwd: folder, shell: process.platform === 'win32' });
  return folder;
}

/**
 * Copies the binaries of every platform, so that one wheel serves them all.
 * @param {string} from
 * @param {string} to
 */
function copyZeromqBinaries(from, to) {
  const listed = Object.values(readJson(join(from, 'manifest.json'))).map((path) =>
    path.replaceAll('\\', '/'),
  );
  for (const path of ['manifest.json', ...listed]) cpSync(join(from, path), join(to, path));
}

/**
 * @param {string[]} sources the bundled files
 * @returns {string} the licence of each package among them
 */
function collectLicences(sources) {
  const folders = sources.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const sections = [...new Set(folders)].flatMap((found) => {
    if (!found) return [];
    const folder = resolve(ROOT, found);
    const { name, version, license } = readJson(join(folder, 'package.json'));
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), 'utf8'));
    return [[`== ${name} ${version} (${license}) ==`, ...texts].join('\n\n')];
  });
  return sections.join('\n\n');
}

const out = resolve(process.argv[2]);
const installed = ['esbuild', 'zeromq'].every((name) => existsSync(join(ROOT, 'node_modules', name)));
const packages = join(installed ? ROOT : installPackages(), 'node_modules');
/** @type {typeof import('esbuild')} */
const esbuild = createRequire(import.meta.url)(join(packages, 'esbuild'));

const { metafile } = await esbuild.build({
  absWorkingDir: ROOT,
  entryPoints: ENTRY_POINTS,
  outdir: join(out, 'lib'),
  outExtension: { '.js': '.mjs' },
  nodePaths: [packages],
  bundle: true,
  platform: 'node',
  // Some packages' CommonJS builds hide their imports from a bundler.
  mainFields: ['module', 'main'],
  target: 'node20',
  format: 'esm',
  banner: { js: COMMONJS_GLOBALS },
  metafile: true,
});
await esbuild.stop();
copyZeromqBinaries(join(packages, 'zeromq/build'), join(out, 'build'));
writeFileSync(join(out, 'THIRD-PARTY-LICENSES.txt'), collectLicences(Object.keys(metafile.inputs)));
