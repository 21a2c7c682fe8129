// `import 'pacman-gym'`: the gym alone. It runs in browsers too, and loads neither TF.js nor ZeroMQ.
export { make, makeParallel, makeVec } from './make.js';
export { envIds } from './catalog.js';
export { type EnvDescription, describeEnv } from './describe.js';
export { PacmanGymError } from './errors.js';
export { type GhostView, registerGhostMind } from './ghost-minds.js';
export { INFO_KEYS, type Info, type Infos } from './info.js';
export { type MazeFormat, type ParsedMaze, parseMaze } from './mazes/parse.js';
export { type GifSettings, renderGif } from './render/gif.js';
export { type Picture, type RgbSettings, renderRgb } from './render/rgb.js';
export { type Replay, parseReplay, playReplay, recordReplay, replayScenes, verifyReplay } from './replay.js';
export { type Seed, createRandom } from './seed.js';
export {
  ACTION_NAMES,
  type BoxSpace,
  type DiscreteSpace,
  type ObservationArray,
  type Space,
} from './spaces.js';

export type { VecStep } from './buffers.js';
export type { ResetOptions, VecResetOptions } from './checks.js';
export type { DirectionName } from './engine/direction.js';
export type { Maze, Point } from './engine/maze.js';
export type { Env, Reset, Step } from './env.js';
export type { Observation } from './one-game.js';
export type { AutoresetMode, EnvOptions, MazeOption, ObservationType, VecOptions } from './options.js';
export type { PacManState, StartState } from './pacman-state.js';
export type { ParallelEnv, ParallelOptions, ParallelReset, ParallelStep } from './parallel-env.js';
export type { Scene } from './render/scene.js';
export type { RewardWeights } from './rewards.js';
export type { VecEnv, VecRestoreOptions } from './vec-env.js';
