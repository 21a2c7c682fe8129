import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buildSync } from 'esbuild';
import { type Browser, chromium, type Page } from 'playwright-core';
import { evaluate } from '../../agents/evaluate.js';
import { loadAgent } from '../../agents/load.js';
import { train } from '../../agents/training/train.js';
import { make } from '../../env/index.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const SMALL = 'PacMan-Small-v0';
const WASM = 'tfjs-backend-wasm-simd.wasm';

/** Bundling fails if any of this imports a Node module. */
const ENTRY = `
import * as tf from '@tensorflow/tfjs';
import { make } from 'pacman-gym';
import * as agents from 'pacman-gym/agents/tfjs';
Object.assign(globalThis, { tf, make, agents });
`;

let browser: Browser;
let page: Page;
const errors: string[] = [];
const files = new Map<string, Uint8Array | string>();
const server = createServer(({ url }, response) => {
  const type = url === '/' ? 'text/html' : url!.endsWith('.wasm') ? 'application/wasm' : 'text/javascript';
  response.writeHead(files.has(url!) ? 200 : 404, { 'content-type': type }).end(files.get(url!));
});

beforeAll(async () => {
  const { outputFiles } = buildSync({
    stdin: { contents: ENTRY, resolveDir: '.' },
    bundle: true,
    write: false,
  });
  files.set('/', '<link rel="icon" href="data:,"><script src="bundle.js" charset="utf-8"></script>');
  files.set('/bundle.js', outputFiles[0].contents);
  files.set(`/${WASM}`, readFileSync(`node_modules/@tensorflow/tfjs-backend-wasm/dist/${WASM}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  browser = await chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  });
  page = await browser.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.evaluate(`agents.useWasm('/')`);
});

afterEach(() => expect(errors.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  server.close();
});

/** Runs in both places: the agent's action and value at each step of one game. */
const PLAY = `(make, agent) => {
  const env = make(agent.envId, agent.envOptions);
  let step = env.reset({ seed: 0 });
  const moves = [];
  while (moves.length < 40 && !step.terminated) {
    const turn = { observation: step.observation, actionMask: env.actionMask(), random: () => 0.5 };
    moves.push([agent.act(turn), agent.explain(turn).value]);
    step = env.step(agent.act(turn));
  }
  return moves;
}`;

test.each([
  ['ppo', 'features'],
  ['dqn', 'local'],
] as const)('a %s agent on %s, saved in Node, plays the same in a browser', async (algo, observation) => {
  const options = { algo, env: SMALL, envOptions: { observation }, hyperparameters: { games: 16 } };
  const { agent } = await train({ ...options, steps: 3000, backend: 'wasm', out: path(algo) });
  for (const file of ['agent.json', 'model.json', 'weights.bin'])
    files.set(`/${file}`, readFileSync(path(algo, file)));

  const moves = await page.evaluate(`(async () => {
    const text = await (await fetch('/agent.json')).text();
    return (${PLAY})(make, await agents.parseAgent(text));
  })()`);
  expect(moves).toEqual(eval(PLAY)(make, agent));

  const metadata = await page.evaluate(
    `tf.loadLayersModel('/model.json').then((model) => model.getUserDefinedMetadata())`,
  );
  expect(metadata).toMatchObject({
    pacmanGym: { algo, envId: SMALL, observationSpace: agent.observationSpace },
  });
});

test('an agent trained in a browser can be evaluated in Node', async () => {
  const text = await page.evaluate<string>(`(() => {
    const trainer = agents.createTrainer({ algo: 'ppo', env: '${SMALL}', steps: 100000, hyperparameters: { games: 32, batchSize: 256, discount: 0.95 } });
    while (trainer.learn().progress < 1);
    return trainer.save();
  })()`);
  writeFileSync(path('download.json'), text);
  const { clearRate } = await evaluate(await loadAgent(path('download.json')), SMALL, {
    episodes: 100,
    seed: 1000,
  });
  expect(clearRate).toBeGreaterThan(0.7);
});

test('a run that resumes from a checkpoint ends with the same agent', async () => {
  const [whole, resumed] = await page.evaluate<string[]>(`(() => {
    const first = agents.createTrainer({ env: '${SMALL}', steps: 3000, hyperparameters: { games: 32 } });
    first.learn();
    const second = agents.createTrainer({ resume: structuredClone(first.checkpoint()) });
    return [first, second].map((trainer) => {
      while (trainer.learn().progress < 1);
      return trainer.save();
    });
  })()`);
  expect(resumed).toBe(whole);
});
