// Bundles the server for the Python wheel: node scripts/bundle-server.mjs FOLDER
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { compile } from './compile.mjs';
import { readJson, ROOT } from './files.mjs';
import { npm } from './run.mjs';

// The compiler's output, since only that has the WebAssembly step loop. Each is loaded by its name here.
const ENTRY_POINTS = {
  'private-server': 'dist/bridge/private-server.js',
  supervisor: 'dist/env/threads/supervisor.js',
  worker: 'dist/env/threads/worker.js',
};
const SOURCES = ['env', 'evaluation', 'files', 'bridge', 'compiler'];
const BUILD_TOOLS = /^(binaryen|esbuild|typescript|@types\/(?!jest).*)$/;

// CommonJS packages expect these. zeromq looks for its binaries in `${__dirname}/../build`.
const COMMONJS_GLOBALS = `
import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
const __dirname = import.meta.dirname;`;

/**
 * @param {string} path
 * @param {unknown} value
 */
const writeJson = (path, value) => writeFileSync(path, JSON.stringify(value));

/**
 * For a bare clone, such as pip makes from a git URL: sets the server's sources up in a temporary folder,
 * with a small part of the locked packages, and not TF.js.
 * @returns {string} the folder
 */
function installApart() {
  const folder = mkdtempSync(join(tmpdir(), 'pacman-gym-build-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const name of [...SOURCES, 'package-lock.json', 'tsconfig.json']) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }

  const { dependencies, devDependencies } = readJson(ROOT, 'package.json');
  const needed = [
    ...Object.entries(dependencies).filter(([name]) => !name.startsWith('@tensorflow/')),
    ...Object.entries(devDependencies).filter(([name]) => BUILD_TOOLS.test(name)),
  ];
  writeJson(join(folder, 'package.json'), { type: 'module', dependencies: Object.fromEntries(needed) });
  npm('install --ignore-scripts', folder);
  return folder;
}

/**
 * Copies the binaries of every platform, so that one wheel serves them all. A platform has several, which need
 * different system libraries, and zeromq takes the first that loads.
 * @param {string} from
 * @param {string} to
 */
function copyZeromqBinaries(from, to) {
  const listed = Object.values(readJson(from, 'manifest.json')).map((path) => path.replaceAll('\\', '/'));
  for (const path of ['manifest.json', ...listed]) cpSync(join(from, path), join(to, path));
}

/**
 * A package's licence files, or else its README from the licence's heading on.
 * @param {string} folder
 */
function licenceTexts(folder) {
  /** @param {RegExp} names */
  const read = (names) =>
    readdirSync(folder)
      .filter((file) => names.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
  const texts = read(/^licen[cs]e/i);
  if (texts.length > 0) return texts;
  return read(/^readme/i).flatMap((text) => /^#* *licen[cs]e\b.*/ims.exec(text)?.[0] ?? []);
}

/**
 * @param {string} base
 * @param {string[]} sources the bundled files, from `base`
 * @returns {string} the licence of each package among them
 */
function collectLicences(base, sources) {
  const folders = sources.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  const sections = [...new Set(folders)].flatMap((found) => {
    if (!found) return [];
    const folder = resolve(base, found);
    const { name, version, license } = readJson(folder, 'package.json');
    return [[`== ${name} ${version} (${license}) ==`, ...licenceTexts(folder)].join('\n\n')];
  });
  return sections.join('\n\n');
}

const out = resolve(process.argv[2]);
const installed = ['esbuild', 'zeromq'].every((name) => existsSync(join(ROOT, 'node_modules', name)));
const built = installed ? ROOT : installApart();
compile(built);
const packages = join(built, 'node_modules');
/** @type {typeof import('esbuild')} */
const esbuild = createRequire(import.meta.url)(join(packages, 'esbuild'));

const { metafile } = await esbuild.build({
  absWorkingDir: built,
  entryPoints: ENTRY_POINTS,
  outdir: join(out, 'lib'),
  bundle: true,
  // The server and its workers share one copy of the gym.
  splitting: true,
  platform: 'node',
  // Some packages' CommonJS builds hide their imports from a bundler.
  mainFields: ['module', 'main'],
  target: 'node20',
  format: 'esm',
  banner: { js: COMMONJS_GLOBALS },
  metafile: true,
});
await esbuild.stop();
writeJson(join(out, 'package.json'), { type: 'module' });
copyZeromqBinaries(join(packages, 'zeromq/build'), join(out, 'build'));
writeFileSync(join(out, 'THIRD-PARTY-LICENSES.txt'), collectLicences(built, Object.keys(metafile.inputs)));
