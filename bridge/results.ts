// Operations on finished evaluations, so that a client's statistics and reports are those of TypeScript.
import { z } from 'zod';
import { compareResults } from '../evaluation/compare.js';
import { renderReport } from '../evaluation/report/page.js';
import { parseResults, type Results } from '../evaluation/results.js';
import { combineRuns } from '../evaluation/runs.js';
import { BENCHMARK_OPERATIONS } from './benchmark.js';
import type { Fields } from './protocol.js';
import { fieldReader, withinQuota } from './sessions/session.js';
import type { Quota } from './usage.js';

// Results travel as the text of their files.
const readOne = fieldReader({ text: z.string() });
const readPair = fieldReader({ texts: z.tuple([z.string(), z.string()]) });
const readList = fieldReader({ texts: z.array(z.string()) });
const readRuns = fieldReader({ texts: z.array(z.string()), name: z.string() });

export const RESULTS_OPERATIONS: Readonly<Record<string, (args: Fields, quota: Quota) => object>> = {
  parseResults: (args) => ({ results: parseResults(readOne(args).text) }),
  compareResults(args) {
    const [first, second] = readPair(args).texts.map(parseResults);
    return { comparison: compareResults(first, second) };
  },
  combineRuns(args) {
    const { texts, name } = readRuns(args);
    return { results: combineRuns(texts.map(parseResults), name) };
  },
  renderReport: (args, quota) => ({
    html: renderReport(readList(args).texts.map((text) => replayingWithin(parseResults(text), quota))),
  }),
  ...BENCHMARK_OPERATIONS,
};

/** A report plays the best and the worst game again. */
function replayingWithin(results: Results, quota: Quota): Results {
  const [best, worst] = [results.best, results.worst].map((replay) => ({
    ...replay,
    options: withinQuota(replay.options, quota),
  }));
  return { ...results, best, worst };
}
