import { type VecStep, mapStep } from '../core/buffers.js';
import { type VecResetOptions, checkCount } from './checks.js';
import type { Game } from '../engine/game.js';
import {
  type RenderMode,
  type RenderSettings,
  type Rendering,
  episodeSeedOf,
  forkGame,
  renderGame,
} from './episodes.js';
import type { AutoresetMode, VecOptions } from '../config/options.js';
import { type PacManState, stateOf } from '../engine/pacman-state.js';
import { type Scene, sceneOf } from '../render/scene.js';
import type { Setup } from '../config/setup.js';
import { ACTION_SPACE, type ObservationArray, type SpaceOf } from '../core/spaces.js';

export interface VecRestoreOptions {
  /** Which game a snapshot of one game replaces. */
  readonly index?: number;
  /** Gives new chance from there on. */
  readonly seed?: VecResetOptions['seed'];
}

/**
 * Many games stepped together. Results are the env's own flat buffers: read-only, and valid until the next call.
 * A call that throws for a mistake leaves every game as it was.
 */
export abstract class VecEnv<Observations extends ObservationArray = ObservationArray> {
  readonly id: string;
  readonly numEnvs: number;
  readonly options: VecOptions;
  /** The spaces of one game. */
  abstract readonly observationSpace: SpaceOf<Observations>;
  readonly actionSpace = ACTION_SPACE;
  readonly autoresetMode: AutoresetMode;
  readonly maxSteps: number;
  /** What was odd about the mazes. */
  readonly warnings: readonly string[];

  /** @internal */
  protected constructor(setup: Setup, numEnvs: number) {
    checkCount(numEnvs);
    this.id = setup.id;
    this.numEnvs = numEnvs;
    this.options = setup.options;
    this.autoresetMode = this.options.autoresetMode ?? 'next-step';
    this.maxSteps = setup.maxSteps;
    this.warnings = setup.warnings;
  }

  /** An estimate of what the env holds now, which `memoryLimit` is checked against. */
  abstract get memoryBytes(): number;

  /** @internal For the server, whose room changes as other envs come and go. */
  abstract set memoryLimit(bytes: number);

  abstract reset(options?: VecResetOptions): VecStep<Observations>;

  abstract step(actions: ArrayLike<number>): VecStep<Observations>;

  /** The exact state of one game, or of them all. */
  abstract snapshot(index?: number): Uint8Array;

  /** Puts back a snapshot of the whole batch, or of one game. */
  abstract restore(snapshot: Uint8Array, options?: VecRestoreOptions): VecStep<Observations>;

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

  /** @internal A game as it stands, to be read only and at once. */
  abstract game(index: number): Game;

  /** @internal */
  protected handOver(results: VecStep): VecStep<Observations> {
    return (
      this.options.copy ? mapStep(results, (array) => array.slice()) : results
    ) as VecStep<Observations>;
  }
}
