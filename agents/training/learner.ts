import type { EnvOptions } from '../../env/config/options.js';
import type { Player } from '../../env/config/players.js';
import type { Space } from '../../env/core/spaces.js';
import type { ObservationOptions } from '../../env/observations/index.js';
import type { Agent, Policy } from '../agent.js';
import type { DensePolicy } from '../deep/dense-policy.js';
import type { PortableOpponent } from '../deep/opponents.js';

/** Where a network is computed. */
export interface Compute {
  /** `kernels`, or a backend of TF.js: `native`, `wasm`, or another that the user has chosen. */
  readonly backend: string;
  /** How many the user asked for. */
  readonly threads?: number;
  /** Present where the kernels may use more threads than one. */
  readonly workers?: {
    readonly cores: number;
    /** Whether a worker has all that a game with these options needs. */
    canPlay(options: EnvOptions): boolean;
    start(data: unknown, threads: number): Workers;
  };
}

/** The main thread's line to the others, which are numbered from 1. */
export interface Workers {
  post(thread: number, request: unknown): void;
  /** Blocks until the thread has answered. */
  finish(thread: number): unknown;
  close(): void;
}

/** One who plays the other side. */
export interface Opponent {
  /** Null stands for the ghosts' own minds. */
  readonly agent: Agent | null;
  /** The same, where worker threads can play it too. */
  readonly portable?: PortableOpponent;
}

/** What self-play needs of each side's learner. */
export interface Rival {
  getWeights(): Float32Array[];
  /** Its network with these weights, as an opponent. It replaces any that was made for the same place. */
  freeze(place: number, weights: Float32Array[]): PortableOpponent | Agent;
  /** Puts a version of the other side in its pool, in which places count from the end of the task's `opponents`. */
  meet(place: number, version: PortableOpponent | Agent): void;
}

/** What a learner is asked to learn. */
export interface Task {
  readonly envId: string;
  readonly envOptions: EnvOptions;
  /** Default: 'pacman'. */
  readonly player?: Player;
  /** Each episode draws one. Left out, the ghosts follow their own minds. */
  readonly opponents?: readonly Opponent[];
  /** In self-play, what the other side observes. */
  readonly rivalView?: ObservationOptions;
  /** `train/<seed>`. Games and every random choice derive from it. */
  readonly seed: string;
  /** The user's hyperparameters, unchecked. The learner checks them and fills in the rest. */
  readonly hyperparameters: Readonly<Record<string, unknown>>;
  readonly compute?: Compute;
  /** If the run resumes, the state that `loadState` is about to be given. */
  readonly resumes?: unknown;
}

export interface Episode {
  /** The sum of its rewards. */
  readonly reward: number;
  readonly steps: number;
  readonly score: number;
  readonly cleared: boolean;
}

/** What happened in one round of learning. */
export interface Round {
  readonly steps: number;
  /** The episodes that ended in it. */
  readonly episodes: readonly Episode[];
  /** Figures to log, by name. Training stops if one is not finite. */
  readonly losses: Readonly<Record<string, number>>;
}

/** A learning algorithm at work. Budgets, metrics, checkpoints and files are built around this. */
export interface Learner<State = unknown> {
  /** The task's options, with any that the learner chose itself, such as its observation. */
  readonly envOptions: EnvOptions;
  readonly observationSpace: Space;
  /** All of them, defaults included. */
  readonly hyperparameters: object;
  /** How many it works on. Default: 1. */
  readonly threads?: number;
  readonly rival?: Rival;
  /** In self-play, the two learners, each of which gives an agent file. */
  readonly sides?: Record<Player, Learner>;
  /** Takes a saved agent's weights in place of random ones, before any learning. */
  startFrom?(file: { readonly policy: unknown }): Promise<void>;
  /** Plays and learns a little: an episode, or a batch. `progress` runs from 0 to 1 over the budget. */
  learn(progress: number): Round;
  /** All that is needed to go on exactly as if never stopped. JSON and typed arrays, which checkpoints store. */
  saveState(): State;
  loadState(state: State): void;
  /** What has been learned, as plain JSON, for the algorithm's `readPolicy`. */
  savePolicy(): unknown;
  /** Frees what the garbage collector cannot. */
  dispose?(): void;
}

export interface Algorithm {
  /** For networks: whether the kernels can compute the one that these settings give. */
  fitsKernels?(
    plan: Pick<Task, 'envOptions' | 'hyperparameters' | 'player'> & { readonly env: string },
  ): boolean;
  createLearner(task: Task): Learner;
  /** For an agent file that has been read: its network as plain data, if the kernels can compute it. */
  portablePolicy?(file: {
    readonly policy: unknown;
    readonly observationSpace: Space;
    readonly player?: Player;
    readonly training: Readonly<Record<string, unknown>>;
  }): DensePolicy | undefined;
  /** Checks what `savePolicy` gave, now back from a file, and brings it to life. */
  readPolicy(saved: unknown, observationSpace: Space, player?: Player): Policy | Promise<Policy>;
}
