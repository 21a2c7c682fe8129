import type { Batch, View } from '../batch/batch.js';
import type { Setup } from '../config/setup.js';
import type { Seed } from '../core/seed.js';
import { ACTION_SPACE, type ObservationArray } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import { type PacManState, stateOf } from '../engine/pacman-state.js';
import { type Scene, sceneOf } from '../render/scene.js';
import { takeSnapshot } from '../state/snapshot.js';
import { type ResetOptions, checkKeys, checkPlaying, checkStarted } from './checks.js';
import {
  type RenderMode,
  type RenderSettings,
  type Rendering,
  episodeSeedOf,
  forkGame,
  renderGame,
} from './episodes.js';
import { type Beginning, Recording, type Replay, hashPosition } from './recording.js';
import { LocalRunner } from './runner.js';

/** A flat array, or a number for `discrete`. */
export type Observation = ObservationArray | number;

/** A replay names a longer seed by its episode's key. */
const LONGEST_KEPT_SEED = 1000;

/** What `Env` and `ParallelEnv` share: a batch of one game, and the record of its episode. */
export abstract class OneGame<First> {
  readonly id: string;
  readonly actionSpace = ACTION_SPACE;
  readonly maxSteps: number;
  /** What was odd about the mazes. */
  readonly warnings: readonly string[];
  /** @internal */
  protected readonly batch: Batch;

  private readonly runner: LocalRunner;
  private recording = new Recording({}, 0, 0);

  /** @internal */
  protected constructor(setup: Setup) {
    this.id = setup.id;
    this.runner = new LocalRunner(setup, 1);
    this.batch = this.runner.batch;
    this.maxSteps = setup.maxSteps;
    this.warnings = setup.warnings;
  }

  /** An estimate of what the env holds now, which `memoryLimit` is checked against. */
  get memoryBytes(): number {
    return this.batch.memory.bytes + this.recording.bytes;
  }

  /** @internal */
  get setup(): Setup {
    return this.batch.setup;
  }

  /** @internal The game's `Status`, as a batch has it. */
  get status(): Uint8Array {
    return this.batch.status;
  }

  /** @internal For the server, whose room changes as other envs come and go. */
  set memoryLimit(bytes: number) {
    this.batch.memory.limit = bytes;
  }

  reset(options: ResetOptions = {}): First {
    checkKeys(options, 'reset', ['seed', 'state', 'mazeId', 'variantId']);
    const { seed = null, ...start } = options;
    // A restored snapshot may hold a `setNextEpisodes` choice for this episode, which its replay must record.
    const chosen = this.batch.sampler.choiceOf(0);
    this.runner.change({ kind: 'reset', slots: [0], seeds: [seed], start });
    const name = seed == null || String(seed).length > LONGEST_KEPT_SEED ? this.episodeSeed() : String(seed);
    const { state, bytes = 0 } = this.runner.givenState ?? {};
    const mazeId = state ? undefined : (start.mazeId ?? chosen?.mazeId ?? undefined);
    const variantId = start.variantId ?? chosen?.variantId ?? undefined;
    this.record({ seed: name, mazeId, variantId, state }, bytes);
    return this.first();
  }

  /** The game's exact state as bytes, its random generator included. */
  snapshot(): Uint8Array {
    this.game();
    return takeSnapshot(this.batch, [0]);
  }

  /** Goes back to a snapshot. A seed keeps the position, and changes the random events that follow. */
  restore(snapshot: Uint8Array, options: { seed?: Seed | null } = {}): First {
    checkKeys(options, 'restore', ['seed']);
    this.runner.change({ kind: 'restore', slots: [0], seeds: [options.seed ?? null], snapshot });
    const restored = this.snapshot();
    this.record({ snapshot: restored }, restored.length);
    return this.first();
  }

  state(): PacManState {
    return stateOf(this.game());
  }

  /** All that a renderer of your own needs. */
  scene(): Scene {
    return sceneOf(this.game());
  }

  render<Mode extends RenderMode>(mode: Mode, settings?: RenderSettings<Mode>): Rendering<Mode> {
    return renderGame(this.game(), mode, settings);
  }

  /** A seed that starts this episode again, even if it was begun without one. */
  episodeSeed(): string {
    return episodeSeedOf(this.game());
  }

  /** The episode so far as plain JSON, which plays back exactly. */
  replay(): Replay {
    return this.recording.toReplay(this.id, this.batch.setup.options, this.stateHash());
  }

  /** @internal For planners: a private copy of the game, whose chance comes from this 32-bit seed. */
  fork(seed: number): Game {
    return forkGame(this.game(), seed);
  }

  /** @internal The live game, to be read only. */
  game(): Game {
    checkStarted(this.batch.status[0]);
    return this.batch.games[0];
  }

  /** @internal */
  stateHash(): number {
    return hashPosition(this.game());
  }

  /** What `reset` and `restore` return. */
  protected abstract first(): First;

  /** @internal Plays checked actions: Pac-Man's, then one for each ghost that is an agent. */
  protected play(actions: readonly number[]): void {
    const { batch } = this;
    checkPlaying(batch.status[0]);
    for (let agent = 0; agent < actions.length; agent++) batch.views[agent].actions[0] = actions[agent];
    this.runner.step();
    this.recording.add(actions, this.stateHash(), batch.memory.limit - batch.memory.bytes);
  }

  /** @internal A fresh copy of a view's observation. */
  protected observe({ plan, results }: View): Observation {
    return plan.space.type === 'discrete' ? results.observations[0] : results.observations.slice();
  }

  private record(beginning: Beginning, bytes: number): void {
    this.recording = new Recording(beginning, bytes, this.batch.views.length - 1);
  }
}
