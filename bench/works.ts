// What `npm run bench` times, and what it compares with what.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type PythonWorker, startWorker } from './python-worker.js';
import type { Work } from './play.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Timer {
  /** Steps a second, over a run of about this long. */
  rate(seconds: number): number | Promise<number>;
  close?(): void;
}

interface Entry {
  readonly needsPython?: boolean;
  start(settings: { peers: string; scratch: string }): Timer | Promise<Timer>;
}

export const node = (...args: (string | number)[]): string =>
  execFileSync(process.execPath, args.map(String), {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });

const asArgument = (work: Partial<Work>): string =>
  JSON.stringify({ id: 'PacMan-Classic-v0', games: 1024, observation: 'vector', ...work });

export const stepRate = (work: Partial<Work>, seconds: number): number =>
  Number(node('dist/bench/step-rate.js', asArgument(work), seconds));

export const yardstickRate = (seconds: number): number => Number(node('bench/yardstick.mjs', 1024, seconds));

/** Bytes a step. */
export const garbageOf = (work: Partial<Work>): number =>
  Number(
    node('--min-semi-space-size=256', '--max-semi-space-size=256', 'dist/bench/garbage.js', asArgument(work)),
  );

const batch = (work: Partial<Work>): Entry => ({
  start: () => ({ rate: (seconds) => stepRate(work, seconds) }),
});

/** They change rules, minds and rewards, and leave episodes about as long, so that the rate of resets is the same. */
const VARIANTS = [
  { rules: { dotScore: 20 } },
  { rules: { ghostSpeed: 1.02 } },
  { ghostMinds: 'chaser', rewards: { death: -1 } },
];

export const GARBAGE_WORKS: Record<string, Partial<Work>> = {
  vector: { games: 16_384 },
  'features, variants, same-step': {
    observation: 'features',
    variants: VARIANTS,
    autoresetMode: 'same-step',
  },
  'local x4, team': { observation: 'local', frameStack: 4, team: true, games: 256 },
  procedural: { id: 'PacMan-Procedural-v0', observation: 'features' },
};

/** `workload` is a function of workloads.py. The trainers and the peers each have a Python environment of their own. */
function python(whose: 'ours' | 'trainer' | 'peer', workload: string, args: object = {}): Entry {
  const command = [join(ROOT, 'bench/python/workloads.py'), workload, JSON.stringify(args)];
  const ours = [process.execPath, join(ROOT, 'scripts/python.mjs'), whose === 'ours' ? 'python' : 'run'];
  return {
    needsPython: true,
    async start({ peers, scratch }): Promise<PythonWorker> {
      const worker = await startWorker([...(whose === 'peer' ? [peers] : ours), ...command], scratch);
      await worker.rate(WARM_UP_SECONDS);
      return worker;
    },
  };
}

const WARM_UP_SECONDS = 3;
const PPO_SIZES = { games: 256, rolloutSteps: 32, batchSize: 1024, epochs: 2, hidden: [64, 64] };

const ppo: Entry = {
  needsPython: true,
  start: ({ scratch }) => ({
    rate() {
      const sizes = Object.entries(PPO_SIZES).flatMap(([key, size]) => [
        '--hyper',
        `${key}=${JSON.stringify(size)}`,
      ]);
      const run = ['--steps', 400_000, '--out', join(scratch, 'ppo'), '--overwrite', '--json'];
      const { steps, seconds } = JSON.parse(node('dist/cli/main.js', 'train', ...run, ...sizes));
      return steps / seconds;
    },
  }),
};

/** In the order of a round, which keeps each near its reference. */
export const WORKS: Record<string, Entry> = {
  procedural: batch({ id: 'PacMan-Procedural-v0', observation: 'features' }),
  features: batch({ observation: 'features' }),
  'features-variants': batch({ observation: 'features', variants: VARIANTS }),
  grid: batch({ observation: 'grid' }),
  'python-features': python('ours', 'vector', { count: 1024 }),
  'python-local': python('ours', 'vector', { count: 1024, observation: 'local' }),
  'python-vector': python('ours', 'vector', { count: 1024, observation: 'vector' }),
  'python-vector-no-copy': python('ours', 'vector', { count: 1024, observation: 'vector', copy: false }),
  pufferlib: python('peer', 'pufferlib_pacman', { count: 1024 }),
  yardstick: { start: () => ({ rate: yardstickRate }) },
  vector: batch({}),
  'vector-variants': batch({ variants: VARIANTS }),
  'python-features-2-threads': python('ours', 'vector', { count: 1024, threads: 2 }),
  'vector-16384': batch({ games: 16_384 }),
  jumanji: python('peer', 'jumanji_pacman', { count: 256 }),
  'envpool-jumanji': python('peer', 'envpool_task', { task: 'Jumanji/PacMan-v1', count: 256 }),
  'vector-4096': batch({ games: 4096 }),
  'vector-4096-2-threads': batch({ games: 4096, threads: 2 }),
  'features-4096': batch({ games: 4096, observation: 'features' }),
  'features-4096-2-threads': batch({ games: 4096, observation: 'features', threads: 2 }),
  'ale-vector': python('peer', 'ale_vector', { count: 256 }),
  'python-pixels': python('ours', 'vector', { count: 256, observation: 'pixels' }),
  'envpool-atari': python('peer', 'envpool_task', { task: 'MsPacman-v5', count: 256 }),
  'ale-single': python('peer', 'ale_single'),
  'python-single': python('ours', 'single'),
  'round-trip': python('ours', 'round_trip'),
  ppo,
  'sb3-ppo': python('trainer', 'sb3_ppo', { sizes: PPO_SIZES }),
};

/** Work, its reference, and the least that their ratio is meant to be. */
export const ROWS: [string, string, number?][] = [
  ['vector', 'yardstick', 1.1],
  ['features', 'yardstick', 0.25],
  ['grid', 'yardstick', 0.5],
  ['procedural', 'yardstick', 0.12],
  ['vector-variants', 'vector', 0.8],
  ['features-variants', 'features', 0.8],
  ['vector-4096-2-threads', 'vector-4096', 1.6],
  ['features-4096-2-threads', 'features-4096', 1.6],
  ['vector-16384', 'vector', 0.5],
  ['python-vector-no-copy', 'yardstick', 0.4],
  ['python-vector-no-copy', 'pufferlib', 1],
  ['python-vector', 'yardstick', 0.3],
  ['python-local', 'yardstick', 0.17],
  ['python-features', 'yardstick', 0.15],
  ['python-features-2-threads', 'yardstick'],
  ['python-pixels', 'ale-vector', 51],
  ['python-single', 'ale-single', 3],
  ['python-single', 'round-trip', 1 / 1.5],
  ['ppo', 'sb3-ppo', 4],
  ['vector', 'pufferlib'],
  ['python-vector', 'pufferlib'],
  ['python-vector', 'jumanji'],
  ['python-vector', 'envpool-jumanji'],
  ['python-pixels', 'envpool-atari'],
];
