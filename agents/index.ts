// `import 'pacman-gym/agents'`. TF.js and ONNX Runtime are loaded only when an agent needs them.
export { compareResults, evaluationSeed } from '../env/evaluation/index.js';
export { BUILT_IN_AGENTS, builtInAgent } from './built-in.js';
export { evaluate, type EvaluateSettings } from './evaluate.js';
export { loadAgent, shippedAgents } from './load.js';
export { makeFor, type Moment, playEpisode } from './play.js';
export { renderReport } from './report/page.js';
export { loadResults, saveResults } from './results-file.js';
export { type Solution, solve, type SolveSettings } from './solve/solve.js';
export { train, type TrainOptions, type TrainResult } from './training/train.js';

// What a planner does with `turn.fork()`.
export { cloneGame, type Game, tick } from '../env/engine/game.js';
export { stateOf } from '../env/pacman-state.js';

export type { Comparison, Episode, Results } from '../env/evaluation/index.js';
export type { Agent, Turn, Turns } from './agent.js';
