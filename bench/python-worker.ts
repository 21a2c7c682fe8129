// Runs one workload of bench/python/workloads.py, in a process that stays warm between its runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { createInterface } from 'node:readline';

/** A workload cannot run here: its library is missing, say. */
export class Unavailable extends Error {}

export interface PythonWorker {
  rate(seconds: number): Promise<number>;
  close(): void;
}

export async function startWorker([program, ...args]: readonly string[], cwd: string): Promise<PythonWorker> {
  const child = spawn(program, args, { cwd });
  await once(child, 'spawn').catch(() => {
    throw new Unavailable(`There is no ${program}. Run "node scripts/python.mjs peers" first.`);
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const log = text(child.stderr);
  // A worker that has died is reported by the end of its output.
  child.stdin.on('error', () => {});
  return {
    async rate(seconds) {
      child.stdin.write(`${seconds}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Unavailable((await log).trim().split('\n').at(-1));
      return Number(value);
    },
    close: () => child.stdin.end(),
  };
}
