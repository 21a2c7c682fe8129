// What `pacman-gym/agents` gives a browser: playing and evaluating, with nothing from Node.
export {
  type Comparison,
  combineRuns,
  compareResults,
  type CrossPlay,
  crossPlay,
  type Episode,
  type Results,
  type RunSummary,
  type Team,
} from '../evaluation/index.js';
export type { Agent, Fork, Turn, Turns } from './agent.js';
export { builtInAgent } from './built-in.js';
export { evaluate, type EvaluateSettings } from './evaluate.js';
export { makeMatch, playMatch, steerGhosts } from './match.js';
export { makeFor, type TimeStep, playEpisode } from './play.js';
