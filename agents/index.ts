// `import 'pacman-gym/agents'`. TF.js and ONNX Runtime are loaded only when an agent needs them.
export * from './browser.js';
export { loadAgent, loadGhosts } from './load.js';
export { renderReport } from '../evaluation/report/page.js';
export { loadResults, saveResults } from './results-file.js';
export { type Solution, solve, type SolveSettings } from './solve/solve.js';
export { train, type TrainOptions, type TrainResult } from './training/train.js';
export type { HeldOutMetrics, Metrics } from './training/training.js';
