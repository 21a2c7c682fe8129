// `npm run bench`: each piece of work beside its reference, in alternating runs of one sitting.
// A ratio is the median over the rounds of that round's ratio, which cancels much of a machine's noise.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { median } from 'simple-statistics';
import { formatTable } from '../cli/output.js';
import { type Figures, type Spread, chartOf } from './chart.js';
import { Unavailable } from './python-worker.js';
import { COLUMNS, measureMatrix } from './matrix.js';
import { GARBAGE_WORKS, ROOT, ROWS, type Timer, WORKS, garbageOf } from './works.js';
import { writeAtomically } from '../files/write.js';

const PEERS = join(ROOT, '.cache/peers', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

const flags = new Command('npm run bench --')
  .option('--rounds <n>', 'how many times to run each', Number, 5)
  .option('--seconds <s>', 'the length of each run', Number, 1)
  .option('--only <pattern>', 'a regular expression for whole names, such as "yardstick|vector"', '.*')
  .addOption(
    new Option('--matrix', 'every id with every observation, in yardsticks').conflicts([
      'python',
      'peers',
      'chart',
    ]),
  )
  .option('--python', 'add the Python rows, the peers and PPO (a minute a round; see docs/performance.md)')
  .option('--peers <python>', 'the Python that has the peers installed', PEERS)
  .option('--chart <file>', 'draw the chart as SVG')
  .option('--json', 'print the figures as JSON')
  .parse()
  .opts<{
    rounds: number;
    seconds: number;
    only: string;
    matrix?: boolean;
    python?: boolean;
    peers: string;
    chart?: string;
    json?: boolean;
  }>();

const only = new RegExp(`^(${flags.only})$`);
const machine = `${cpus().length} cores, ${cpus()[0].model}, Node ${process.versions.node}`;

if (flags.matrix) {
  const matrix = measureMatrix(flags.rounds, flags.seconds, only);
  const columns = Object.keys(COLUMNS);
  const rows = Object.entries(matrix).map(([id, cells]) => [
    id,
    ...columns.map((name) => cells[name]?.toFixed(2) ?? ''),
  ]);
  console.log(
    flags.json
      ? JSON.stringify({ machine, matrix }, null, 2)
      : `${machine}\n\n${formatTable(['yardsticks', ...columns], rows)}`,
  );
  process.exit(0);
}

const rates = new Map<string, number[]>();
const unavailable: Record<string, string> = {};

async function measure(scratch: string, timers: Map<string, Timer>): Promise<void> {
  for (const [name, work] of Object.entries(WORKS)) {
    if (!only.test(name) || (work.needsPython && !flags.python)) continue;
    if (work.needsPython) console.error(`Warming up ${name}`);
    try {
      timers.set(name, await work.start({ peers: resolve(flags.peers), scratch }));
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      unavailable[name] = error.message;
    }
  }
  for (let round = 1; round <= flags.rounds; round++) {
    console.error(`Round ${round} of ${flags.rounds}`);
    for (const [name, timer] of timers)
      rates.set(name, [...(rates.get(name) ?? []), await timer.rate(flags.seconds)]);
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'pacman-bench-'));
const timers = new Map<string, Timer>();
await measure(scratch, timers).finally(() => {
  for (const timer of timers.values()) timer.close?.();
  rmSync(scratch, { recursive: true });
});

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
const garbageBytes = Object.fromEntries(
  Object.entries(GARBAGE_WORKS).map(([name, work]) => [name, garbageOf(work)]),
);

if (flags.chart) writeAtomically(flags.chart, chartOf(figures, machine));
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
  const garbageRows = Object.entries(garbageBytes).map(([name, bytes]) => [name, digits(bytes)]);
  console.log(formatTable(['work', 'bytes of garbage a step'], garbageRows));
  for (const [name, reason] of Object.entries(unavailable)) console.log(`${name} did not run: ${reason}`);
}
