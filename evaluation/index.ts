export { compareAll, compareResults, type Comparison, type Estimate } from './compare.js';
export { type CrossPlay, crossPlay, type Matchup } from './cross-play.js';
export type { Pool } from './pool.js';
export { parseResults, type Results, type RunSummary, type Team } from './results.js';
export { combineRuns } from './runs.js';
export {
  EvaluationRun,
  evaluationSeed,
  type RunSettings,
  type ActiveEpisode,
  type WaitingGhost,
} from './run.js';
export type { Observations } from '../env/api/match-env.js';
export type { Interval } from './statistics.js';
export type { Death, Episode, ScoreSummary, Summary } from './summary.js';
