// What Python asks about finished evaluations. It runs this in a process of its own, and not in the server,
// where a long report would hold up every game.
import { json } from 'node:stream/consumers';
import { PacmanGymError } from '../env/core/errors.js';
import { compareResults } from '../evaluation/compare.js';
import { renderReport } from '../evaluation/report/page.js';
import { parseResults, type Results } from '../evaluation/results.js';

const TASKS = {
  load: ([results]: Results[]) => results,
  compare: ([first, second]: Results[]) => compareResults(first, second),
  report: renderReport,
};

interface Request {
  task: keyof typeof TASKS;
  /** Each as the text of its file. */
  results: string[];
}

function answer({ task, results }: Request): { value: unknown } | { error: string } {
  try {
    return { value: TASKS[task](results.map(parseResults)) };
  } catch (error) {
    if (error instanceof PacmanGymError) return { error: error.message };
    throw error;
  }
}

// The answer has a line of its own, since whatever NODE_OPTIONS preloads may print too.
console.log(`\nanswer:${JSON.stringify(answer((await json(process.stdin)) as Request))}`);
