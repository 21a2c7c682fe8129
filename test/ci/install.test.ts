// The packed package, installed in a new project outside the checkout, on the Node that runs this test.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { usePlayground } from './playground-page.js';

const CHECKOUT = resolve('.');
const MANIFEST = JSON.parse(readFileSync('package.json', 'utf8'));
const EXPORTS = Object.keys(MANIFEST.exports)
  .filter((name) => name !== './package.json')
  .map((name) => name.replace('.', 'pacman-gym'));
const TRAIN = ['train', '--env', 'PacMan-Small-v0', '--hyper', 'games=16', '--steps', '3000'];

const project = useTemporaryFolder();
const INSTALLED = project('node_modules/pacman-gym');
const COMMAND = project('node_modules/.bin/pacman-gym');
let packed: { filename: string; unpackedSize: number; files: { path: string }[] };

function run(program: string, args: string[], cwd = project()) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

const cli = (...args: string[]) => JSON.parse(run(COMMAND, [...args, '--json']));

function runScript(name: string, source: string) {
  writeFileSync(project(name), source);
  return JSON.parse(run('node', [name]));
}

beforeAll(() => {
  // What an earlier build leaves of a source that has since been deleted. It must not be packed.
  for (const ending of ['js', 'd.ts'])
    writeFileSync(`dist/cli/deleted.${ending}`, 'export const unused = 0;');
  [packed] = JSON.parse(run('npm', ['pack', '--json', '--pack-destination', project()], CHECKOUT));
  writeFileSync(project('package.json'), '{ "private": true, "type": "module" }');
  // tfjs-node's script would download libtensorflow. The last test gives it a binding instead.
  run('npm', ['install', '--ignore-scripts', '--prefer-offline', packed.filename]);
}, 600_000);

describe('what it holds', () => {
  const files = (pattern: RegExp) =>
    packed.files.map(({ path }) => path).filter((path) => pattern.test(path));

  test('only built code, types, the page and the agents', () => {
    const wanted =
      /^(dist\/(env|evaluation|files|agents|bridge)\/.*\.(js|d\.ts)|dist\/cli\/.*\.js|dist\/playground\/.*(?<!\.map)|agents\/shipped\/.*\.json)$/;
    expect(files(/./).filter((path) => !wanted.test(path))).toEqual(['LICENSE', 'README.md', 'package.json']);
    expect(packed.unpackedSize).toBeLessThan(7e6);
  });

  test('every module is used, and the dependencies are exactly what they import', () => {
    const exported = Object.values(MANIFEST.exports).flatMap((target) =>
      typeof target === 'string' ? [target] : Object.values(target),
    );
    const loadedByName = files(/^dist\/(cli\/commands\/.*|.*\/(supervisor|worker))\.js$/);
    const { inputs } = buildSync({
      absWorkingDir: INSTALLED,
      entryPoints: [...exported, MANIFEST.bin['pacman-gym'], ...loadedByName],
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      outdir: 'unwritten',
      write: false,
      metafile: true,
    }).metafile;

    // A source with only types, or with constants that tsc inlines, leaves a module that nothing imports.
    const hasCode = (path: string) =>
      /^export (?!\{\})/m.test(readFileSync(resolve(INSTALLED, path), 'utf8'));
    expect(files(/^dist\/(?!playground).*\.js$/).filter((path) => !inputs[path] && hasCode(path))).toEqual(
      [],
    );

    const imported = Object.values(inputs)
      .flatMap(({ imports }) => imports.filter(({ external }) => external))
      .flatMap(({ path }) => /^(?!node:|\.)(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
    expect([...new Set(imported)].sort()).toEqual(Object.keys(MANIFEST.dependencies));
  });

  test('the page and its worker share one TF.js', () => {
    const hasTfjs = (path: string) => readFileSync(resolve(INSTALLED, path), 'utf8').includes('LayersModel');
    expect(files(/^dist\/playground\/.*\.js$/).filter(hasTfjs)).toHaveLength(1);
  });
});

describe('types', () => {
  const GYM = `
    import { make, makeVec } from 'pacman-gym';
    import { type Agent, evaluate } from 'pacman-gym/agents';
    const rewards: Float64Array = makeVec('PacMan-Small-v0', 2).step(new Uint8Array(2)).rewards;
    const agent: Agent = { name: 'right', act: () => 2 };
    // @ts-expect-error
    make('PacMan-Small-v0', { observation: { type: 'gird' } });
    // @ts-expect-error
    evaluate({ name: 'idle' });`;
  const NODE_ONLY = `
    import { serve } from 'pacman-gym/bridge';
    import { makeThreadedVec } from 'pacman-gym/threads';
    // @ts-expect-error
    serve({ bind: 5555 });
    // @ts-expect-error
    makeThreadedVec('PacMan-Small-v0', 'two');`;
  const NODE_TFJS = `
    import { trainPpo } from 'pacman-gym/agents/tfjs';
    // @ts-expect-error
    trainPpo({ model: () => 'not a model' });`;
  const BROWSER_TFJS = `
    import { useWasm } from 'pacman-gym/agents/tfjs';
    // @ts-expect-error
    useWasm(5);`;
  const NODENEXT = ['--module', 'nodenext', '--lib', 'es2023'];
  const BUNDLER = ['--module', 'preserve', '--customConditions', 'browser'];

  // TF.js's own declarations do not pass tsc, so only its users need skipLibCheck.
  test.each([
    ['node.mts', GYM + NODE_ONLY, NODENEXT],
    ['node.cts', GYM + NODE_ONLY, NODENEXT],
    ['browser.ts', GYM, BUNDLER],
    ['node-tfjs.mts', NODE_TFJS, [...NODENEXT, '--skipLibCheck']],
    ['browser-tfjs.ts', BROWSER_TFJS, [...BUNDLER, '--skipLibCheck']],
  ])('%s compiles, and its mistakes are caught', (name, source, flags) => {
    writeFileSync(project(name), source);
    const tsc = [resolve(CHECKOUT, 'node_modules/typescript/bin/tsc'), '--noEmit', '--skipDefaultLibCheck'];
    expect(run('node', [...tsc, '--strict', '--target', 'es2022', '--types', 'node', ...flags, name])).toBe(
      '',
    );
  });
});

test('CommonJS can require every export', () => {
  const source = `
    const same = async (name) => require(name) === (await import(name));
    Promise.all(${JSON.stringify(EXPORTS)}.map(same)).then((all) => console.log(JSON.stringify(all)));`;
  expect(runScript('require.cjs', source)).toEqual(EXPORTS.map(() => true));
});

test('a batch runs compiled, and plays the same games on threads', () => {
  const source = `
    import { makeVec } from 'pacman-gym';
    import { makeThreadedVec } from 'pacman-gym/threads';
    const batches = [makeVec('PacMan-Classic-v0', 64), makeThreadedVec('PacMan-Classic-v0', 64, { threads: 2 })];
    const scores = batches.map((envs) => {
      envs.reset({ seed: 0 });
      const turn = (step) => Uint8Array.from({ length: 64 }, (_, game) => 1 + ((game + (step >> 3)) % 4));
      return Array.from({ length: 100 }, (_, step) => [...envs.step(turn(step)).infos.score]).at(-1);
    });
    await batches[1].close();
    console.log(JSON.stringify({ isCompiled: batches[0].isCompiled, scores }));`;
  const { isCompiled, scores } = runScript('batch.mjs', source);
  expect(isCompiled).toBe(true);
  expect(new Set(scores[0]).size).toBeGreaterThan(1);
  expect(scores[1]).toEqual(scores[0]);
});

describe("a user's own jest", () => {
  // Jest runs a test in another realm, where `instanceof` fails on whatever Node or WebAssembly makes.
  const TEST = `
    import { readFileSync } from 'node:fs';
    import { make, makeVec, parseMaze } from 'pacman-gym';
    import { evaluate } from 'pacman-gym/agents';
    test.each(['vector', 'features', 'grid', 'local', 'pixels'])('a compiled batch plays %s', (observation) => {
      const envs = makeVec('PacMan-Classic-v0', 64, { observation });
      const env = make('PacMan-Classic-v0', { observation });
      expect(envs.isCompiled).toBe(true);
      envs.reset({ seed: 0 });
      env.reset({ seed: 0 });
      for (let step = 0; step < 10; step++) {
        const { observation } = env.step(3);
        const { observations } = envs.step(new Uint8Array(64).fill(3));
        expect([...observations.subarray(0, observation.length)]).toEqual([...observation]);
      }
      expect(env.restore(Buffer.from(envs.snapshot(0))).info.score).toBeGreaterThan(0);
    });
    test('a maze file is read', () => expect(parseMaze(readFileSync('jest.lay')).dots).toBe(2));
    test('an agent is evaluated', async () => {
      const results = await evaluate({ name: 'left', act: () => 3 }, 'PacMan-Small-v0', { episodes: 16 });
      expect(results.episodes).toHaveLength(16);
    });`;
  const THREADS = `
    import { makeThreadedVec } from 'pacman-gym/threads';
    test('threads play', () => {
      const envs = makeThreadedVec('PacMan-Classic-v0', 64, { threads: 2 });
      envs.reset({ seed: 0 });
      envs.restore(envs.snapshot());
      expect(envs.step(new Uint8Array(64).fill(3)).infos.score[63]).toBe(10);
      envs.close();
    });`;
  const COMMONJS = {
    transform: { '\\.js$': [require.resolve('@swc/jest'), { module: { type: 'commonjs' } }] },
    transformIgnorePatterns: ['/node_modules/(?!pacman-gym/|@exodus/)'],
  };

  test.each([
    ['as ES modules', TEST + THREADS, ['--experimental-vm-modules'], { transform: {} }, 8],
    ['transformed to CommonJS', TEST, [], COMMONJS, 7],
  ])('runs it %s', (_, source, flags, config, passed) => {
    writeFileSync(project('jest.lay'), '\uFEFF%P..%', 'utf16le');
    writeFileSync(project('mine.test.js'), source);
    const jest = [require.resolve('jest/bin/jest'), '--json', '--config', JSON.stringify(config)];
    const report = JSON.parse(run('node', [...flags, ...jest]));
    expect(report.numPassedTests).toBe(passed);
  });
});

test('the command of the docs gets every flag', () => {
  const npx = (...args: string[]) => run('npx', ['--no-install', 'pacman-gym', ...args]);
  expect(npx('--version').trim()).toBe(MANIFEST.version);
  expect(JSON.parse(npx('maze', 'tiny', '--json'))).toHaveProperty('dots');
});

test('it trains on the kernels, and evaluates that agent beside a shipped one', () => {
  expect(cli(...TRAIN, '--out', 'mine').backend).toBe('kernels');
  const { agents } = cli('eval', 'mine', 'dqn-small', '--episodes', '10', '--report', 'report.html');
  expect(agents[1].score.mean).toBeGreaterThan(agents[0].score.mean);
  expect(existsSync(project('report.html'))).toBe(true);
});

describe("an id and an observation of a user's own", () => {
  const IMPORT = ['--import', 'parts.js'];
  beforeAll(() => cpSync('dist/examples/own-parts.js', project('parts.js')));

  test('train and evaluate, and their agent says what it needs', () => {
    cli(...IMPORT, 'train', '--env', 'Chase-v0', '--hyper', 'games=16', '--steps', '3000', '--out', 'chase');
    const args = ['--no-install', 'pacman-gym', ...IMPORT, 'eval', 'chase', '--episodes', '5', '--json'];
    expect(JSON.parse(run('npx', args))).toMatchObject({ envId: 'Chase-v0', agents: [expect.anything()] });
    expect(() => cli('eval', 'chase')).toThrow(/"Chase-v0".*--import FILE/);
  });

  test('step from Python, on threads', async () => {
    const server = spawn(COMMAND, [...IMPORT, 'serve', '--json'], { cwd: project() });
    try {
      const { address } = JSON.parse(String(await once(server.stdout, 'data')));
      const program = [
        'import sys, gymnasium as gym, pacman_gym',
        'pacman_gym.register_env("Chase-v0", address=sys.argv[1])',
        'envs = gym.make_vec("Chase-v0", 32, threads=2)',
        'envs.reset(seed=0)',
        'print(envs.step([2] * 32)[0].shape, envs.observation_names[0], end="")',
      ];
      const python = [resolve('scripts/python.mjs'), 'python', '-c', program.join('\n'), address];
      expect(run('node', python)).toBe('(32, 12) up.wall');
    } finally {
      server.kill();
    }
  });
});

describe('play', () => {
  // The playground's helper runs the command line of the current folder.
  beforeAll(() => process.chdir(INSTALLED));
  afterAll(() => process.chdir(CHECKOUT));
  const open = usePlayground();

  test('its page trains in Chromium', async () => {
    const user = await open();
    await user.choose('Train');
    await user.click('Start training');
    expect(JSON.parse(await user.download('Download agent'))).toMatchObject({ envId: 'PacMan-Small-v0' });
  });
});

test('tfjs-node is refused until it has its binding, and then training takes it', () => {
  expect(() => cli(...TRAIN, '--backend', 'native')).toThrow(
    /tfjs_binding\.node\. Run `npm install @tensorflow/,
  );
  for (const part of ['lib', 'deps']) {
    const path = `node_modules/@tensorflow/tfjs-node/${part}`;
    cpSync(resolve(CHECKOUT, '.cache/tfjs-node', path), project(path), { recursive: true });
  }
  expect(cli(...TRAIN, '--observation', 'local', '--hyper', 'network=cnn', '--out', 'native').backend).toBe(
    'native',
  );
});
