// `import 'pacman-gym/benchmark'`. TF.js is loaded only by `trainWithin`.
export { renderPage } from '../../evaluation/benchmark/page.js';
export type { BenchmarkRun, TrainingOptions } from '../../evaluation/benchmark/run.js';
export type { Scorecard, TaskScore } from '../../evaluation/benchmark/scores.js';
export type { Submission } from '../../evaluation/benchmark/submission.js';
export { renderMarkdown } from '../../evaluation/benchmark/table.js';
export { listTasks, type TaskDescription } from '../../evaluation/benchmark/tasks.js';
export { verifySubmission } from '../../evaluation/benchmark/verify.js';
export { verifyFile } from './files.js';
export { type BenchmarkLearner, type BenchmarkSettings, runBenchmark } from './run.js';
export { trainWithin, type TrainWithinOptions } from './train-within.js';
