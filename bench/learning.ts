// Trains PPO and DQN through the command line with three seeds each, and fails if one misses its mark.
//   node dist/bench/learning.js [PART...] [--seeds 0 1 2]
// `cnn` and `backends` need tfjs-node.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { Argument, Command } from 'commander';
import { compareResults, evaluate, solve, train } from '../agents/index.js';
import { exitOnMistake } from '../cli/output.js';
import { envIds } from '../env/index.js';
import { combineRuns } from '../evaluation/index.js';
import { writeAtomically } from '../files/write.js';
import { ghosts, selfPlay } from './ghosts.js';
import { report } from './marks.js';
import { ARCADE_START, BASELINE, PLANES, POCKET, RELEASE_DEFAULTS, REMEMBERING, SHIPPED } from './recipes.js';
import { RUNS, runTrain, trained } from './trained.js';
import { backends, ghostSpeed, speed } from './training-speed.js';
import { ROOT } from './works.js';

async function pocket(seeds: number[]): Promise<void> {
  const known = readFileSync(join(ROOT, 'test/fixtures/berkeley/values.json'), 'utf8');
  const { optimalValue } = JSON.parse(known) as { optimalValue: { name: string; maze: string }[] };
  const [{ maze: text }] = optimalValue.filter(({ name }) => name === 'pocket');
  const maze = join(RUNS, 'pocket.lay');
  writeFileSync(maze, text);
  const solution = solve('PacMan-Berkeley-v0', { discount: 0.99, options: { maze: { text } } });
  for (const [algo, recipe] of Object.entries(POCKET)) {
    for (const seed of seeds) {
      const game = `--env PacMan-Berkeley-v0 --maze ${maze}`;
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
    const { clearRate } = await evaluate(agent, undefined, { episodes: 1000 });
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

/** The least budget, in steps of 25,000, after which the agent clears 95% of Classic. */
async function steps(seeds: number[]): Promise<void> {
  async function needed(name: string, recipe: string, seed: number): Promise<number> {
    for (let budget = 150_000; budget <= 1e6; budget += 25_000) {
      const agent = await trained(`${name}-${budget}`, `--steps ${budget} ${recipe}`, seed);
      if ((await evaluate(agent, undefined, { episodes: 1000 })).clearRate >= 0.95) return budget;
    }
    return NaN;
  }
  for (const seed of seeds) {
    const now = await needed('steps', '--eval-episodes 0', seed);
    const before = await needed('steps-0.1.0', `--eval-episodes 0 ${RELEASE_DEFAULTS}`, seed);
    report(
      `seed ${seed}, ${now} steps over the ${before} of release 0.1.0's defaults`,
      now / before,
      'at most',
      1.2,
    );
  }
}

const onPlanes = (name: keyof typeof PLANES) => async (seeds: number[]) => {
  const { recipe, minutes, clears } = PLANES[name];
  for (const seed of seeds) {
    const { clearRate } = await evaluate(await trained(name, recipe, seed, minutes), undefined, {
      episodes: 1000,
    });
    report(`${name}, seed ${seed}, clear rate`, clearRate, 'at least', clears);
  }
};

/** The interval is paired game by game, and covers the training seeds too. */
async function memory(seeds: number[]): Promise<void> {
  const entrants = [];
  for (const [name, recipe] of Object.entries(REMEMBERING)) {
    const runs = [];
    for (const seed of seeds) {
      const results = await evaluate(await trained(name, recipe, seed), undefined, { episodes: 1000 });
      console.log(`       ${name}, seed ${seed}: cleared ${results.clearRate}, scored ${results.score.mean}`);
      runs.push(results);
    }
    entrants.push(combineRuns(runs, name));
  }
  const { scoreDifference, clearRateDifference } = compareResults(entrants[0], entrants[1]);
  console.log(`       memory gains ${JSON.stringify({ scoreDifference, clearRateDifference })}`);
  report("the low end of memory's gain in score", scoreDifference.ci95[0], 'at least', 1);
}

/** Compares the last third of a run with the middle third. The first is left for buffers to fill. */
async function leaks(): Promise<void> {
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

/** Prints the last column of the table of baselines in docs/performance.md. */
async function baselines(): Promise<void> {
  for (const id of envIds()) {
    const agent = await trained(`baseline-${id}`, `--env ${id} ${BASELINE}`, 0);
    const { clearRate, flawlessRate, score } = await evaluate(agent, id, { episodes: 200 });
    const rates = [clearRate, flawlessRate].map((rate) => (100 * rate).toFixed(1));
    console.log(`${id}: ${rates.join(' / ')} / ${Math.round(score.mean).toLocaleString('en')}`);
  }
}

/** Makes each shipped agent that is missing. */
async function ship(): Promise<void> {
  for (const [name, recipe] of Object.entries(SHIPPED)) {
    if (existsSync(join(ROOT, `agents/shipped/${name}.json`))) continue;
    if (name === 'ppo-arcade') runTrain(ARCADE_START.recipe, 0, ARCADE_START.out, '--overwrite');
    await trained(name, recipe, 0);
    writeAtomically(
      join(ROOT, `agents/shipped/${name}.json`),
      readFileSync(join(RUNS, `${name}-0`, 'agent.json')),
    );
  }
}

const PARTS = {
  speed,
  backends,
  steps,
  local: onPlanes('local'),
  'local-procedural': onPlanes('local-procedural'),
  memory,
  pocket,
  classic,
  procedural,
  cnn,
  ghosts,
  'self-play': selfPlay,
  'ghost-speed': ghostSpeed,
  leaks,
  baselines,
  ship,
};
type Part = keyof typeof PARTS;

await new Command('learning')
  .addArgument(
    new Argument('[parts...]')
      .choices(Object.keys(PARTS))
      .default(['pocket', 'classic', 'procedural', 'leaks']),
  )
  .option('--seeds <n...>', 'the training seeds', ['0', '1', '2'])
  .option('--python <file>', 'for `speed`, a Python that has Stable-Baselines3')
  .action(async (parts: Part[], { seeds, python }: { seeds: string[]; python?: string }) => {
    mkdirSync(RUNS, { recursive: true });
    for (const part of parts) await PARTS[part](seeds.map(Number), { python });
  })
  .parseAsync()
  .catch(exitOnMistake);
