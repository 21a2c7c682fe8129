// `npm run bench`: each piece of work beside its reference, in alternating runs of one sitting.
// A ratio is the median over the rounds of that round's ratio, which cancels much of a machine's noise.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { median } from 'simple-statistics';
import writeFileAtomic from 'write-file-atomic';
import { formatTable } from '../cli/output.js';
import { type Figures, type Spread, chartOf } from './chart.js';
import type { Work } from './step-rate.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const flags = new Command('npm run bench --')
  .option('--rounds <n>', 'how many times to run each', Number, 5)
  .option('--seconds <s>', 'the length of each run', Number, 1)
  .option('--only <pattern>', 'a regular expression for whole names, such as "yardstick|vector"', '.*')
  .option('--python', 'add the Python rows, the peers and PPO (several minutes; see docs/speed.md)')
  .option('--peers <python>', 'the Python that has the peers installed')
  .option('--chart <file>', 'draw the chart as SVG')
  .option('--json', 'print the figures as JSON')
  .parse()
  .opts<{
    rounds: number;
    seconds: number;
    only: string;
    python?: boolean;
    peers?: string;
    chart?: string;
    json?: boolean;
  }>();

const node = (...args: (string | number)[]): string =>
  execFileSync(process.execPath, args.map(String), {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });

function stepRate(work: Partial<Work>): () => number {
  const whole: Work = { id: 'PacMan-Classic-v0', games: 1024, observation: 'vector', ...work };
  return () => Number(node('dist/bench/step-rate.js', JSON.stringify(whole), flags.seconds));
}

/** The sizes are the defaults of bench/python/main.py, for SB3. */
function ppoRate(): number {
  const out = mkdtempSync(join(tmpdir(), 'pacman-bench-'));
  const sizes = ['games=256', 'rolloutSteps=32', 'batchSize=1024', 'epochs=2', 'hidden=[64,64]'];
  try {
    const args = [
      '--steps',
      400_000,
      '--out',
      out,
      '--overwrite',
      '--json',
      ...sizes.flatMap((size) => ['--hyper', size]),
    ];
    const { steps, seconds } = JSON.parse(node('dist/cli/main.js', 'train', ...args));
    return steps / seconds;
  } finally {
    rmSync(out, { recursive: true });
  }
}

const NODE_WORK: Record<string, () => number> = {
  yardstick: () => Number(node('bench/yardstick.mjs', 1024, flags.seconds)),
  vector: stepRate({}),
  features: stepRate({ observation: 'features' }),
  grid: stepRate({ observation: 'grid' }),
  procedural: stepRate({ id: 'PacMan-Procedural-v0', observation: 'features' }),
  'vector-4096': stepRate({ games: 4096 }),
  'vector-4096-2-threads': stepRate({ games: 4096, threads: 2 }),
  'features-4096': stepRate({ games: 4096, observation: 'features' }),
  'features-4096-2-threads': stepRate({ games: 4096, observation: 'features', threads: 2 }),
  'vector-16384': stepRate({ games: 16_384 }),
  ...(flags.python && { ppo: ppoRate }),
};

/** Work, its reference, and the least that their ratio is meant to be. */
const ROWS: [string, string, number?][] = [
  ['vector', 'yardstick', 1.1],
  ['features', 'yardstick', 0.25],
  ['grid', 'yardstick', 0.5],
  ['procedural', 'features', 1 / 3],
  ['vector-4096-2-threads', 'vector-4096', 1.6],
  ['features-4096-2-threads', 'features-4096', 1.6],
  ['vector-16384', 'vector', 0.5],
  ['python-vector', 'yardstick', 0.15],
  ['python-features', 'yardstick', 0.15],
  ['python-pixels', 'ale-vector', 50],
  ['python-single', 'ale-single', 3],
  ['python-single', 'round-trip', 1 / 1.5],
  ['ppo', 'sb3-ppo', 1],
  ['vector', 'pufferlib'],
  ['python-vector', 'pufferlib'],
  ['python-vector', 'jumanji'],
  ['python-vector', 'envpool-jumanji'],
  ['python-pixels', 'envpool-atari'],
];

const rates = new Map<string, number[]>();
const unavailable: Record<string, string> = {};
const record = (name: string, rate: number): void => void rates.set(name, [...(rates.get(name) ?? []), rate]);

function runPythonRound(): void {
  const args = [
    '--rounds',
    1,
    '--seconds',
    flags.seconds,
    '--only',
    '(?!yardstick).*',
    ...(flags.peers ? ['--peers', flags.peers] : []),
  ];
  const round = JSON.parse(node('scripts/python.mjs', 'run', 'bench/python/main.py', ...args));
  for (const [name, { median: rate }] of Object.entries<Spread>(round.stepsPerSecond)) {
    record(/^(vector|features|pixels|single)/.test(name) ? `python-${name}` : name, rate);
  }
  Object.assign(unavailable, round.unavailable);
}

for (let round = 1; round <= flags.rounds; round++) {
  console.error(`Round ${round} of ${flags.rounds}`);
  for (const [name, measure] of Object.entries(NODE_WORK)) {
    if (new RegExp(`^(${flags.only})$`).test(name)) record(name, measure());
  }
  if (flags.python) runPythonRound();
}

const spreadOf = (values: number[]): Spread => ({
  median: median(values),
  min: Math.min(...values),
  max: Math.max(...values),
});
const figures: Figures = Object.fromEntries([...rates].map(([name, values]) => [name, spreadOf(values)]));
const ratios = ROWS.flatMap(([work, reference, target]) => {
  const [ours, theirs] = [rates.get(work), rates.get(reference)];
  return ours && theirs
    ? [{ work, reference, target, ...spreadOf(ours.map((rate, round) => rate / theirs[round])) }]
    : [];
});
const garbageBytes = Number(
  node('--min-semi-space-size=256', '--max-semi-space-size=256', 'dist/bench/garbage.js'),
);
const machine = `${cpus().length} cores, ${cpus()[0].model}, Node ${process.versions.node}`;

if (flags.chart) await writeFileAtomic(flags.chart, chartOf(figures, machine));
if (flags.json) {
  console.log(
    JSON.stringify({ machine, stepsPerSecond: figures, ratios, garbageBytes, unavailable }, null, 2),
  );
} else {
  const digits = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
  const cells = ({ median, min, max }: Spread): string[] => [
    digits(median),
    `${digits(min)} to ${digits(max)}`,
  ];
  const verdict = (ratio: number, target?: number): string =>
    target === undefined ? '' : `${digits(target)} ${ratio >= target ? '  met' : 'SHORT'}`;
  const rateRows = Object.entries(figures).map(([name, spread]) => [name, ...cells(spread)]);
  const ratioRows = ratios.map((row) => [
    row.work,
    row.reference,
    ...cells(row),
    verdict(row.median, row.target),
  ]);
  console.log(`${machine}\n\n${formatTable(['work', 'steps/s', 'range'], rateRows)}\n`);
  console.log(`${formatTable(['work', 'against', 'ratio', 'range', 'target'], ratioRows, 2)}\n`);
  console.log(`Garbage: ${digits(garbageBytes)} bytes a step.`);
  for (const [name, reason] of Object.entries(unavailable)) console.log(`${name} did not run: ${reason}`);
}
