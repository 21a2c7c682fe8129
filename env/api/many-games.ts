import type { AutoresetMode, VecOptions } from '../config/options.js';
import { placeOfAgent } from '../config/players.js';
import type { Setup } from '../config/setup.js';
import { type VecStep, mapStep } from '../core/buffers.js';
import type { Seed } from '../core/seed.js';
import { ACTION_SPACE } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import { type PacManState, stateOf } from '../engine/pacman-state.js';
import { type Scene, sceneOf } from '../render/scene.js';
import {
  type NextEpisodes,
  type VecResetOptions,
  checkCount,
  checkIndex,
  checkKeys,
  checkStarted,
  readNextEpisodes,
  seedsOf,
  slotsOf,
} from './checks.js';
import {
  type RenderMode,
  type RenderSettings,
  type Rendering,
  episodeSeedOf,
  forkGame,
  renderGame,
} from './episodes.js';
import { LocalRunner, type Runner } from './runner.js';

export interface VecRestoreOptions {
  /** Which game a snapshot of one game replaces. */
  readonly index?: number;
  /** Reseeds the restored games, which keep their positions. */
  readonly seed?: VecResetOptions['seed'];
}

/** Starts a batch's games, in this thread or in several. */
export type StartRunner = (setup: Setup, count: number) => Runner;

export const runLocally: StartRunner = (setup, count) => new LocalRunner(setup, count);

/**
 * What `VecEnv` and `ParallelVecEnv` share. Results are the env's own flat buffers: read-only, and valid until the
 * next call. A call that throws for a mistake leaves every game as it was.
 */
export abstract class ManyGames<Results> {
  readonly id: string;
  readonly numEnvs: number;
  /** The action space of one agent in one game. */
  readonly actionSpace = ACTION_SPACE;
  readonly autoresetMode: AutoresetMode;
  readonly maxSteps: number;
  /** What was odd about the mazes. */
  readonly warnings: readonly string[];
  /** @internal */
  protected readonly runner: Runner;
  /** @internal */
  readonly setup: Setup;

  /** @internal */
  protected constructor(setup: Setup, numEnvs: number, startRunner: StartRunner) {
    checkCount(numEnvs);
    this.id = setup.id;
    this.numEnvs = numEnvs;
    this.autoresetMode = (setup.options as VecOptions).autoresetMode ?? 'next-step';
    this.maxSteps = setup.maxSteps;
    this.warnings = setup.warnings;
    this.setup = setup;
    this.runner = startRunner(setup, numEnvs);
  }

  /** An estimate of what the env holds now, which `memoryLimit` is checked against. */
  get memoryBytes(): number {
    return this.runner.memory.bytes;
  }

  /** @internal For the server, whose room changes as other envs come and go. */
  set memoryLimit(bytes: number) {
    this.runner.memory.limit = bytes;
  }

  /** @internal Whether the step loop runs as WebAssembly. */
  get isCompiled(): boolean {
    return this.runner.isCompiled;
  }

  /** @internal Each game's `Status`. */
  get status(): Uint8Array {
    return this.runner.status;
  }

  /** @internal The arrays that every call rewrites, for each agent in turn. */
  get ownResults(): VecStep[] {
    const { players = ['pacman'] } = this.setup.options;
    return players.map((agent) => this.runner.agents[placeOfAgent(players, agent)].results);
  }

  reset(options: VecResetOptions = {}): Results {
    checkKeys(options, 'reset', ['seed', 'mask', 'state', 'mazeId', 'variantId']);
    const { seed, mask, ...start } = options;
    const slots = slotsOf(mask, this.numEnvs);
    const seeds = seedsOf(seed, this.numEnvs);
    this.runner.change({ kind: 'reset', slots, seeds: slots.map((slot) => seeds[slot]), start });
    return this.results();
  }

  /** Chooses the variant or the maze of some games' next episodes, whether a reset or an autoreset starts them. */
  setNextEpisodes(next: NextEpisodes): void {
    const [slots, choices] = readNextEpisodes(next, this.setup, this.numEnvs);
    this.runner.change({ kind: 'choose', slots, choices });
  }

  /** The exact state of one game, or of them all. */
  snapshot(index?: number): Uint8Array {
    const slots = this.slotsAt(index);
    for (const slot of slots) checkStarted(this.runner.status[slot], `Game ${slot}`);
    return this.runner.snapshot(slots);
  }

  /** Puts back a snapshot of the whole batch, or of one game. */
  restore(snapshot: Uint8Array, options: VecRestoreOptions = {}): Results {
    checkKeys(options, 'restore', ['index', 'seed']);
    const { index, seed = null } = options;
    const seeds = index === undefined ? seedsOf(seed, this.numEnvs) : [seed as Seed | null];
    this.runner.change({ kind: 'restore', slots: this.slotsAt(index), seeds, snapshot });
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

  /** @internal A game as it stands, to be read only and at once. */
  game(index: number): Game {
    checkIndex(index, this.numEnvs);
    checkStarted(this.runner.status[index], `Game ${index}`);
    return this.runner.game(index);
  }

  /** What `reset`, `step` and `restore` return. */
  protected abstract results(): Results;

  /** @internal One agent's results: the env's own arrays, or fresh ones where `copy` is set. */
  protected resultsOf(agent: number): VecStep {
    const { results } = this.runner.agents[agent];
    return (this.setup.options as VecOptions).copy ? mapStep(results, (array) => array.slice()) : results;
  }

  private slotsAt(index?: number): number[] {
    if (index === undefined) return slotsOf(undefined, this.numEnvs);
    checkIndex(index, this.numEnvs);
    return [index];
  }
}
