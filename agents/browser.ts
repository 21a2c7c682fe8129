// What `pacman-gym/agents` gives a browser: playing and evaluating, with nothing from Node.
export { compareResults, evaluationSeed } from '../env/evaluation/index.js';
export { BUILT_IN_AGENTS, builtInAgent } from './built-in.js';
export { evaluate, type EvaluateSettings } from './evaluate.js';
export { makeFor, type Moment, playEpisode } from './play.js';
export type { Agent, Turn, Turns } from './agent.js';
