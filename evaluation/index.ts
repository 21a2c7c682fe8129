export { compareAll, compareResults, type Comparison, type Estimate } from './compare.js';
export type { Pool } from './pool.js';
export { parseResults, type Results, type RunSummary } from './results.js';
export { combineRuns } from './runs.js';
export {
  EvaluationRun,
  evaluationSeed,
  type RunSettings,
  type ActiveEpisode,
  type Observations,
} from './run.js';
export type { Interval } from './statistics.js';
export type { Death, Episode, ScoreSummary, Summary } from './summary.js';
