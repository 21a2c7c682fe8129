// The benchmark's operations without a session. A result file travels as its text, since the client keeps the file.
import { z } from 'zod';
import { planRuns } from '../evaluation/benchmark/run.js';
import {
  addTask,
  ENTRY_FIELDS,
  formatSubmission,
  parseEarlier,
  RUN_RECORD,
} from '../evaluation/benchmark/submission.js';
import { listTasks } from '../evaluation/benchmark/tasks.js';
import type { Fields } from './protocol.js';
import { fieldReader, refuseFields } from './sessions/session.js';

export const LIMIT_FIELDS = { steps: z.number().optional(), frameStack: z.number().optional() };

const { name, notes } = ENTRY_FIELDS;
const text = z.string().optional();
const readPlan = fieldReader({ ...ENTRY_FIELDS, ...LIMIT_FIELDS, text });
const readTask = fieldReader({ name, notes, text, task: z.string(), runs: z.array(RUN_RECORD) });

export const BENCHMARK_OPERATIONS: Readonly<Record<string, (args: Fields) => object>> = {
  listBenchmarkTasks(args) {
    refuseFields(args);
    return { tasks: listTasks() };
  },
  planBenchmark(args) {
    const { text, ...entry } = readPlan(args);
    const tasks = planRuns(entry).map((runs) => ({
      task: runs[0].task,
      seeds: runs.map(({ seed }) => seed),
    }));
    if (text !== undefined) parseEarlier(text, entry);
    return { tasks };
  },
  addBenchmarkTask(args) {
    const { text, task, runs, ...entry } = readTask(args);
    const earlier = text === undefined ? undefined : parseEarlier(text, { ...entry, overwrite: true });
    return { text: formatSubmission(addTask(earlier, entry, task, runs)) };
  },
};
