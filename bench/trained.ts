// Training through the command line. Runs are kept in runs/bench and resumed from there, so delete it to measure afresh.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, loadAgent } from '../agents/index.js';
import { report } from './marks.js';
import { node, ROOT } from './works.js';

export const RUNS = join(ROOT, 'runs', 'bench');

/** What `train --json` prints. */
export function runTrain(
  recipe: string,
  seed: number,
  out: string,
  ...more: string[]
): Record<string, number> {
  const args = [...recipe.split(' '), '--seed', seed, '--out', out, '--json', ...more];
  return JSON.parse(node('dist/cli/main.js', 'train', ...args)) as Record<string, number>;
}

export async function trained(
  name: string,
  recipe: string,
  seed: number,
  minutes = Infinity,
): Promise<Agent> {
  const out = join(RUNS, `${name}-${seed}`);
  const resume = existsSync(join(out, 'checkpoint.bin')) ? ['--resume'] : [];
  const { steps, seconds, cpuSeconds } = runTrain(recipe, seed, out, ...resume);
  console.log(
    `       ${name}, seed ${seed}: ${steps} steps, ${seconds.toFixed(0)} s, ${cpuSeconds.toFixed(0)} s of CPU`,
  );
  if (minutes < Infinity) report(`${name}, seed ${seed}, minutes`, seconds / 60, 'at most', minutes);
  return loadAgent(out);
}
