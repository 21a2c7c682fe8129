import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Eight rounds of 256 steps. */
export const QUICK = {
  env: 'PacMan-Small-v0',
  envOptions: { maxSteps: 20 },
  steps: 2048,
  hyperparameters: { games: 16, rolloutSteps: 16, hidden: [8] },
} as const;

export const agentText = (run: string) => readFileSync(join(run, 'agent.json'), 'utf8');

export const logOf = (run: string) =>
  readFileSync(join(run, 'metrics.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Aborts the run when it has been asked this many times whether to stop. */
export function abortAfter(rounds: number) {
  const { signal } = new AbortController();
  return Object.defineProperty(signal, 'aborted', { get: () => rounds-- <= 0 });
}
