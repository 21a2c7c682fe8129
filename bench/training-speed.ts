// The speed of PPO's whole loop, beside its references. Each seed is one round of alternating runs.
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { report } from './marks.js';
import { startWorker } from './python-worker.js';
import { NETWORKS } from './recipes.js';
import { RUNS, runTrain } from './trained.js';
import { ROOT, yardstickRate } from './works.js';

const SIZES = { games: 256, rolloutSteps: 32, batchSize: 1024, hidden: [64, 64] };

function stepsPerSecond(recipe: string, seed: number): number {
  return runTrain(`${recipe} --eval-episodes 0`, seed, join(RUNS, 'speed'), '--overwrite').stepsPerSecond;
}

/** `python` has Stable-Baselines3 and pacman_gym. Without one, the project's own is set up. */
export async function speed(seeds: number[], { python }: { python?: string }): Promise<void> {
  const launcher = python ? [python] : [process.execPath, join(ROOT, 'scripts/python.mjs'), 'run'];
  const startSb3 = (epochs: number): ReturnType<typeof startWorker> =>
    startWorker(
      [
        ...launcher,
        join(ROOT, 'bench/python/workloads.py'),
        'sb3_ppo',
        JSON.stringify({ sizes: { ...SIZES, epochs } }),
      ],
      RUNS,
    );
  const sb3 = [await startSb3(1), await startSb3(2)];
  for (const worker of sb3) await worker.rate(2);

  const rounds = [];
  for (const seed of seeds) {
    const round = {
      oneThread: stepsPerSecond('--seconds 5 --threads 1', seed),
      twoThreads: stepsPerSecond('--seconds 5 --threads 2', seed),
      yardstick: yardstickRate(1),
      sb3: await sb3[0].rate(2),
      twoEpochs: stepsPerSecond('--seconds 5 --threads 2 --hyper epochs=2', seed),
      sb3TwoEpochs: await sb3[1].rate(2),
    };
    console.log(
      `       seed ${seed}: ${JSON.stringify(round, (_, rate) => (Number(rate) ? Math.round(rate) : rate))}`,
    );
    rounds.push(round);
  }
  for (const worker of sb3) worker.close();
  for (const [work, reference, mark] of [
    ['twoThreads', 'yardstick', 0.04],
    ['twoThreads', 'sb3', 4],
    ['twoEpochs', 'sb3TwoEpochs', 4],
    ['twoThreads', 'oneThread', 1.6],
  ] as const) {
    report(
      `${work} over ${reference}`,
      median(rounds.map((round) => round[work] / round[reference])),
      'at least',
      mark,
    );
  }
}

/** A team against ppo-classic, beside Pac-Man against the built-in ghosts. Both count steps of the game. */
export function ghostSpeed(seeds: number[]): void {
  const ratios = seeds.map((seed) => {
    const [pacman, team] = ['', ' --player ghosts --opponent ppo-classic'].map((side) =>
      stepsPerSecond(`--seconds 5 --threads 2${side}`, seed),
    );
    console.log(`       seed ${seed}: Pac-Man ${Math.round(pacman)}, ghosts ${Math.round(team)}`);
    return team / pacman;
  });
  report("a team's steps a second over Pac-Man's", median(ratios), 'at least', 0.25);
}

/** Prints the kernels' and tfjs-node's steps a second on one thread, which is what `auto` goes by. */
export function backends([seed]: number[]): void {
  for (const [name, recipe] of Object.entries(NETWORKS)) {
    const rates = ['kernels', 'native'].map(
      (backend) =>
        `${backend} ${Math.round(stepsPerSecond(`${recipe} --seconds 2 --threads 1 --backend ${backend}`, seed))}`,
    );
    console.log(`${name}: ${rates.join(', ')}`);
  }
}
