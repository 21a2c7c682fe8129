// Bundles the server and the command for the Python wheel: node scripts/bundle-for-python.mjs FOLDER
//
// The folder is laid out as the npm package is, with its dependencies bundled in.
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { buildPlayground, compile } from './compile.mjs';
import { readJson, ROOT } from './files.mjs';
import { npm } from './run.mjs';

// The compiler's output, since only that has the WebAssembly step loop. Each of these is loaded by its path.
const ENTRY_POINTS = [
  ...['bridge/private-server', 'cli/main', 'cli/commands/*'],
  ...['env/index', 'env/threads/index', 'agents/index', 'agents/tfjs/index', 'bridge/index'],
  'agents/benchmark/index',
  ...['env/threads/supervisor', 'env/threads/worker', 'agents/deep/worker', 'bridge/experts/worker'],
].map((name) => `dist/${name}.js`);
const SOURCES = ['env', 'evaluation', 'files', 'agents', 'bridge', 'cli', 'compiler', 'playground'];
const UNNEEDED_PACKAGES = /jest|eslint|prettier|playwright|dependency-cruiser|fast-check|^@swc/;

// CommonJS packages expect the last three. They look for their binaries in `__dirname`, and zeromq in `../build`.
const GLOBALS = `
import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __fileURLToPath } from 'node:url';
const __packageUrl = import.meta.resolve('pacman-gym/package.json');
const require = __createRequire(import.meta.url);
const __filename = __fileURLToPath(import.meta.url);
const __dirname = __fileURLToPath(new URL('binaries', __packageUrl));`;

/** What cannot be bundled: a folder of node_modules, the files to take from it, and where they go. */
const COPIES = /** @type {const} */ ([
  ['@tensorflow/tfjs-backend-wasm/dist', /^tfjs-backend-wasm(-simd)?\.wasm$/, 'binaries'],
  ['fs-native-extensions/prebuilds', /^(linux|darwin|win32).*\.node$/, 'binaries'],
  ['onnxruntime-common', /^(package\.json|dist.esm.*\.js(on)?)$/, 'node_modules/onnxruntime-common'],
  [
    'onnxruntime-web',
    /^(package\.json|dist.ort(\.node\.min\.mjs|-wasm-simd-threaded\.(mjs|wasm)))$/,
    'node_modules/onnxruntime-web',
  ],
]);

/**
 * @param {string} path
 * @param {unknown} value
 */
const writeJson = (path, value) => writeFileSync(path, JSON.stringify(value));

/**
 * For a bare clone, such as pip makes from a git URL: sets the sources up in a temporary folder, with those of the
 * locked packages that a build needs.
 * @returns {string} the folder
 */
function installApart() {
  const folder = mkdtempSync(join(tmpdir(), 'pacman-gym-build-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const name of [...SOURCES, 'package-lock.json', 'tsconfig.json']) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }

  const { name, version, type, exports, dependencies, devDependencies } = readJson(ROOT, 'package.json');
  const needed = Object.entries({ ...dependencies, ...devDependencies }).filter(
    ([name]) => !UNNEEDED_PACKAGES.test(name),
  );
  writeJson(join(folder, 'package.json'), {
    name,
    version,
    type,
    exports,
    dependencies: Object.fromEntries(needed),
  });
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

/**
 * Bundling moves code from file to file. This keeps what our modules find by their own addresses, and gives
 * fs-native-extensions its binary, which it would look for beside its own package.json.
 * @param {string} root
 * @returns {import('esbuild').Plugin}
 */
const keepAddresses = (root) => ({
  name: 'keep-addresses',
  setup(build) {
    build.onLoad({ filter: /fs-native-extensions.binding\.js$/ }, () => ({
      contents:
        'module.exports = require([__dirname, `${process.platform}-${process.arch}`, "fs-native-extensions.node"].join("/"));',
    }));
    build.onLoad({ filter: /\.js$/ }, ({ path }) => {
      const within = relative(root, path).replaceAll('\\', '/');
      if (!within.startsWith('dist/')) return undefined;
      const address = `new URL('${within}', __packageUrl).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', address) };
    });
  },
});

const out = resolve(process.argv[2]);
const installed = ['esbuild', 'zeromq'].every((name) => existsSync(join(ROOT, 'node_modules', name)));
const built = realpathSync(installed ? ROOT : installApart());
compile(built);
buildPlayground(built);
const packages = join(built, 'node_modules');
/** @type {typeof import('esbuild')} */
const esbuild = createRequire(import.meta.url)(join(packages, 'esbuild'));

const { metafile } = await esbuild.build({
  absWorkingDir: built,
  entryPoints: ENTRY_POINTS,
  outbase: 'dist',
  outdir: join(out, 'dist'),
  chunkNames: 'chunks/[hash]',
  plugins: [keepAddresses(built)],
  bundle: true,
  // The server, the command and their workers share one copy of the gym.
  splitting: true,
  platform: 'node',
  // Some packages' CommonJS builds hide their imports from a bundler.
  mainFields: ['module', 'main'],
  target: 'node20',
  format: 'esm',
  banner: { js: GLOBALS },
  metafile: true,
});
await esbuild.stop();

const { name, version, type, exports } = readJson(ROOT, 'package.json');
writeJson(join(out, 'package.json'), { name, version, type, exports });
for (const path of ['dist/playground', 'agents/shipped'])
  cpSync(join(built, path), join(out, path), { recursive: true });
cpSync(join(ROOT, 'scripts/resolve-to-wheel.mjs'), join(out, 'dist/resolve-to-wheel.mjs'));
copyZeromqBinaries(join(packages, 'zeromq/build'), join(out, 'build'));
for (const [folder, wanted, to] of COPIES) {
  const files = readdirSync(join(packages, folder), { recursive: true, encoding: 'utf8' });
  for (const file of files.filter((file) => wanted.test(file)))
    cpSync(join(packages, folder, file), join(out, to, file));
}
const sources = [...Object.keys(metafile.inputs), ...COPIES.map(([folder]) => `node_modules/${folder}`)];
writeFileSync(join(out, 'THIRD-PARTY-LICENSES.txt'), collectLicences(built, sources));
