import { Batch, type Share } from './batch.js';
import { type VecStep, mapStep } from './buffers.js';
import {
  type VecResetOptions,
  checkCanStep,
  checkCount,
  checkIndex,
  checkKeys,
  checkStarted,
  keyOrNull,
  readActions,
  seedsOf,
  slotsOf,
} from './checks.js';
import type { Game } from './engine/game.js';
import {
  type RenderMode,
  type RenderSettings,
  type Rendering,
  episodeSeedOf,
  forkGame,
  renderGame,
  resetGames,
  stepGames,
} from './episodes.js';
import { type AutoresetMode, VEC_OPTIONS, type VecOptions } from './options.js';
import { type PacManState, stateOf } from './pacman-state.js';
import { type Scene, sceneOf } from './render/scene.js';
import type { Seed } from './seed.js';
import { Setup } from './setup.js';
import { restoreSnapshot, takeSnapshot } from './snapshot.js';
import { ACTION_SPACE, type ObservationArray, type Space } from './spaces.js';

/**
 * Many games stepped together. Results are the env's own flat buffers: read-only, and valid until the next call.
 * A call that throws for a mistake leaves every game as it was.
 */
export class VecEnv<Observations extends ObservationArray = ObservationArray> {
  readonly options: VecOptions;
  /** The spaces of one game. */
  readonly observationSpace: Space;
  readonly actionSpace = ACTION_SPACE;
  readonly autoresetMode: AutoresetMode;
  readonly maxSteps: number;
  /** An estimate, which `memoryLimit` is checked against. */
  readonly memoryBytes: number;
  /** What was odd about the mazes. */
  readonly warnings: readonly string[];
  private readonly batch: Batch;

  /** `share` is for `pacman-gym/threads`, whose shares of a batch write into common memory. */
  constructor(
    readonly id: string,
    readonly numEnvs: number,
    options?: VecOptions,
    share?: Share,
  ) {
    const setup = new Setup(id, options, VEC_OPTIONS);
    checkCount(numEnvs);
    this.options = setup.options;
    this.autoresetMode = this.options.autoresetMode ?? 'next-step';
    this.batch = new Batch(setup, numEnvs, { autoresetMode: this.autoresetMode, share });
    this.observationSpace = this.batch.views[0].plan.space;
    this.maxSteps = setup.maxSteps;
    this.memoryBytes = this.batch.memoryBytes;
    this.warnings = setup.warnings;
  }

  reset(options: VecResetOptions = {}): VecStep<Observations> {
    checkKeys(options, 'reset', ['seed', 'mask', 'state', 'mazeId']);
    const slots = slotsOf(options.mask, this.numEnvs);
    const seeds = seedsOf(options.seed, this.numEnvs);
    resetGames(
      this.batch,
      slots,
      slots.map((slot) => seeds[slot]),
      options,
    );
    return this.results();
  }

  step(actions: ArrayLike<number>): VecStep<Observations> {
    checkCanStep(this.batch.status, this.autoresetMode);
    readActions(actions, this.batch.actions);
    stepGames(this.batch);
    return this.results();
  }

  /** The exact state of one game, or of them all. */
  snapshot(index?: number): Uint8Array {
    const slots = index === undefined ? slotsOf(undefined, this.numEnvs) : [index];
    for (const slot of slots) this.game(slot);
    return takeSnapshot(this.batch, slots);
  }

  /** Puts back a snapshot of the whole batch, or of one game at `index`. A seed gives new chance from there on. */
  restore(
    snapshot: Uint8Array,
    options: { index?: number; seed?: VecResetOptions['seed'] } = {},
  ): VecStep<Observations> {
    checkKeys(options, 'restore', ['index', 'seed']);
    const { index, seed } = options;
    if (index !== undefined) checkIndex(index, this.numEnvs);
    const slots = index === undefined ? slotsOf(undefined, this.numEnvs) : [index];
    const seeds = index === undefined ? seedsOf(seed, this.numEnvs) : [seed as Seed | undefined];
    restoreSnapshot(this.batch, snapshot, slots, seeds.map(keyOrNull));
    return this.results();
  }

  state(index: number): PacManState {
    return stateOf(this.game(index));
  }

  scene(index: number): Scene {
    return sceneOf(this.game(index));
  }

  render<Mode extends RenderMode>(
    index: number,
    mode: Mode,
    settings?: RenderSettings<Mode>,
  ): Rendering<Mode> {
    return renderGame(this.game(index), mode, settings);
  }

  /** A seed that starts this game's episode again in any env with these options, even if an autoreset began it. */
  episodeSeed(index: number): string {
    return episodeSeedOf(this.game(index));
  }

  /** @internal For planners: a private copy of a game, whose chance comes from this 32-bit seed. */
  fork(index: number, seed: number): Game {
    return forkGame(this.game(index), seed);
  }

  /** @internal Whether the step loop runs as WebAssembly. */
  get isCompiled(): boolean {
    return this.batch.isCompiled;
  }

  /** @internal The live game, to be read only. */
  game(index: number): Game {
    checkIndex(index, this.numEnvs);
    checkStarted(this.batch.status[index], `Game ${index}`);
    return this.batch.games[index];
  }

  /** @internal Plays the actions that are in place, which a threaded batch has checked for all its shares. */
  stepChecked(): void {
    stepGames(this.batch);
  }

  private results(): VecStep<Observations> {
    const results = this.batch.results as VecStep<Observations>;
    return this.options.copy ? mapStep(results, (array) => array.slice()) : results;
  }
}
