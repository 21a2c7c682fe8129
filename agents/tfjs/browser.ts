// What `pacman-gym/agents/tfjs` gives a browser: training and agent files, with nothing from Node.
export { formatAgentFile, parseAgentFile, readAgent } from '../training/agent-file.js';
export { makePlan } from '../training/plan.js';
export { type Metrics, Training } from '../training/training.js';
export { dqn } from './dqn.js';
export { inputShapeOf, toTensor } from './observations.js';
export { ppo } from './ppo.js';
export { useWasm } from './wasm.js';
