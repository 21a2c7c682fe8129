// `import 'pacman-gym'`: the gym alone. It runs in browsers too, and loads neither TF.js nor ZeroMQ.
export { make, makeParallel, makeParallelVec, makeVec } from './api/make.js';
export { type EnvDefinition, registerEnv } from './config/own-envs.js';
export { type ObservationName, type ObservationType, registerObservation } from './observations/index.js';
export { envIds } from './config/catalog.js';
export { type EnvDescription, describeEnv } from './api/describe.js';
export { PacmanGymError } from './core/errors.js';
export { type GhostView, registerGhostMind } from './config/ghost-minds.js';
export { INFO_KEYS, type Info, type Infos } from './core/info.js';
export { type MazeFormat, type ParsedMaze, parseMaze } from './mazes/parse.js';
export { type GifSettings, renderGif } from './render/gif.js';
export { type Picture, type RgbSettings, renderRgb } from './render/rgb.js';
export {
  type Replay,
  parseReplay,
  playReplay,
  recordReplay,
  replayScenes,
  verifyReplay,
} from './api/replay.js';
export { type Seed, createRandom } from './core/seed.js';
export {
  ACTION_NAMES,
  type BoxSpace,
  type DiscreteSpace,
  type ObservationArray,
  type Space,
} from './core/spaces.js';

export type { VecStep } from './core/buffers.js';
export type { NextEpisodes, ResetOptions, VecResetOptions } from './api/checks.js';
export type { DirectionName } from './engine/direction.js';
export type { Maze, Point } from './engine/maze.js';
export type { Env, Reset, Step } from './api/env.js';
export type { Observation } from './api/one-game.js';
export type {
  AutoresetMode,
  EnvOptions,
  ParallelOptions,
  ParallelVecOptions,
  VariantOptions,
  VecOptions,
} from './config/options.js';
export type { MazeOption } from './mazes/maze-pool.js';
export type { ActorView, CellName, GameView, GhostActorView } from './observations/game-view.js';
export type { ObservationDefinition } from './observations/own-observation.js';
export type { Extent } from './engine/extent.js';
export type { PacManState, StartState } from './engine/pacman-state.js';
export type { ParallelEnv, ParallelReset, ParallelStep } from './api/parallel-env.js';
export type { Scene } from './render/scene.js';
export type { GhostRewardWeights, RewardWeights } from './core/rewards.js';
export type { VecEnv } from './api/vec-env.js';
export type { VecRestoreOptions } from './api/many-games.js';
export type { ParallelVecEnv, ParallelVecStep } from './api/parallel-vec-env.js';
