// Trains PPO and DQN through the command line with three seeds each, and fails if one misses its mark.
//   node dist/bench/learning.js [pocket] [classic] [procedural] [cnn] [memory] [baselines] [ship] [--seeds 0 1 2]
// `cnn` needs tfjs-node. Runs are kept in runs/bench and resumed from there, so delete it to measure afresh.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as tf from '@tensorflow/tfjs';
import { Argument, Command } from 'commander';
import { type Agent, evaluate, loadAgent, solve, train } from '../agents/index.js';
import { exitOnMistake } from '../cli/output.js';
import { envIds } from '../env/index.js';
import { report } from './marks.js';
import { BASELINE, POCKET, SHIPPED } from './recipes.js';

const RUNS = join('runs', 'bench');
const inCheckout = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

async function trained(name: string, recipe: string, seed: number, minutes = Infinity): Promise<Agent> {
  const out = join(RUNS, `${name}-${seed}`);
  const resume = existsSync(join(out, 'checkpoint.bin')) ? ['--resume'] : [];
  const args = ['train', ...recipe.split(' '), '--seed', String(seed), '--out', out, '--json', ...resume];
  const output = execFileSync(process.execPath, [inCheckout('dist/cli/main.js'), ...args], { stdio: 'pipe' });
  const { steps, seconds, cpuSeconds } = JSON.parse(String(output)) as Record<string, number>;
  console.log(
    `       ${name}, seed ${seed}: ${steps} steps, ${seconds.toFixed(0)} s, ${cpuSeconds.toFixed(0)} s of CPU`,
  );
  if (minutes < Infinity) report(`${name}, seed ${seed}, minutes`, seconds / 60, 'at most', minutes);
  return loadAgent(out);
}

async function pocket(seeds: number[]): Promise<void> {
  const known = readFileSync(inCheckout('test/fixtures/berkeley/values.json'), 'utf8');
  const { optimalValue } = JSON.parse(known) as { optimalValue: { name: string; maze: string }[] };
  const [{ maze: text }] = optimalValue.filter(({ name }) => name === 'pocket');
  const maze = join(RUNS, 'pocket.lay');
  writeFileSync(maze, text);
  const solution = solve('PacMan-Berkeley-v0', { discount: 0.99, options: { maze: { text } } });
  for (const [algo, recipe] of Object.entries(POCKET)) {
    for (const seed of seeds) {
      const game = `--env PacMan-Berkeley-v0 --maze ${maze} --backend wasm`;
      const agent = await trained(`${algo}-pocket`, `${game} --algo ${algo} ${recipe}`, seed);
      const share = (await solution.exactValue(agent)) / solution.value;
      report(`${algo}-pocket, seed ${seed}, share of the optimal value`, share, 'at least', 0.98);
    }
  }
}

async function classic(seeds: number[]): Promise<void> {
  for (const seed of seeds) {
    const agent = await trained('ppo-classic', SHIPPED['ppo-classic'], seed, 10);
    const { clearRate, flawlessRate } = await evaluate(agent, 'PacMan-Classic-v0', { episodes: 1000 });
    report(`ppo-classic, seed ${seed}, clear rate`, clearRate, 'at least', 0.98);
    report(`ppo-classic, seed ${seed}, flawless rate`, flawlessRate, 'at least', 0.7);
  }
}

async function procedural(seeds: number[]): Promise<void> {
  for (const seed of seeds) {
    const agent = await trained('ppo-procedural', SHIPPED['ppo-procedural'], seed);
    const { clearRate } = await evaluate(agent, undefined, { episodes: 1000, options: { split: 'test' } });
    report(`ppo-procedural, seed ${seed}, clear rate on the test pool`, clearRate, 'at least', 0.9);
  }
}

async function cnn(seeds: number[]): Promise<void> {
  for (const seed of seeds) {
    const agent = await trained('cnn-small', SHIPPED['cnn-small'], seed, 15);
    const { clearRate } = await evaluate(agent, undefined, { episodes: 1000 });
    report(`cnn-small, seed ${seed}, clear rate`, clearRate, 'at least', 0.8);
  }
}

/** Compares the last third of a run with the middle third. The first is left for buffers to fill. */
async function memory(): Promise<void> {
  for (const algo of ['ppo', 'dqn'] as const) {
    const thirds = [0, 1, 2].map(() => ({ tensors: 0, bytes: 0 }));
    const onProgress = ({ progress }: { progress: number }): void => {
      const peak = thirds[Math.min(2, Math.floor(3 * progress))];
      peak.tensors = Math.max(peak.tensors, tf.memory().numTensors);
      peak.bytes = Math.max(peak.bytes, process.memoryUsage.rss());
    };
    const hyperparameters = algo === 'dqn' ? { bufferSize: 50_000 } : {};
    const { agent, backend } = await train({
      algo,
      steps: algo === 'ppo' ? 2e6 : 4e5,
      hyperparameters,
      onProgress,
    });
    agent.dispose?.();
    const [, middle, last] = thirds;
    const what = `${algo} on ${backend}, growth from ${Math.round(middle.bytes / 2 ** 20)} MB`;
    report(`${what} in tensors`, last.tensors - middle.tensors, 'at most', 0);
    report(`${what} in memory, as a share`, last.bytes / middle.bytes - 1, 'at most', 0.1);
  }
}

/** Prints the last column of the table of baselines in docs/training.md. */
async function baselines(): Promise<void> {
  for (const id of envIds()) {
    const agent = await trained(`baseline-${id}`, `--env ${id} ${BASELINE}`, 0);
    const options = id === 'PacMan-Procedural-v0' ? { split: 'test' as const } : {};
    const { clearRate, flawlessRate, score } = await evaluate(agent, id, { episodes: 200, options });
    const rates = [clearRate, flawlessRate].map((rate) => (100 * rate).toFixed(1));
    console.log(`${id}: ${rates.join(' / ')} / ${Math.round(score.mean).toLocaleString('en')}`);
  }
}

async function ship(): Promise<void> {
  for (const [name, recipe] of Object.entries(SHIPPED)) {
    await trained(name, recipe, 0);
    copyFileSync(join(RUNS, `${name}-0`, 'agent.json'), inCheckout(`agents/shipped/${name}.json`));
  }
}

const PARTS = { pocket, classic, procedural, cnn, memory, baselines, ship };
type Part = keyof typeof PARTS;

await new Command('learning')
  .addArgument(
    new Argument('[parts...]')
      .choices(Object.keys(PARTS))
      .default(['pocket', 'classic', 'procedural', 'memory']),
  )
  .option('--seeds <n...>', 'the training seeds', ['0', '1', '2'])
  .action(async (parts: Part[], { seeds }: { seeds: string[] }) => {
    mkdirSync(RUNS, { recursive: true });
    for (const part of parts) await PARTS[part](seeds.map(Number));
  })
  .parseAsync()
  .catch(exitOnMistake);
