import type { Observations } from '../env/api/match-env.js';
import type { EnvOptions } from '../env/config/options.js';
import type { Player } from '../env/config/players.js';
import type { OutcomeName, PacManState } from '../env/engine/pacman-state.js';
import type { ObservationArray, Space } from '../env/core/spaces.js';

/** A private copy of a game, to look ahead in. */
export interface Fork {
  readonly score: number;
  readonly lives: number;
  readonly dotsLeft: number;
  readonly outcome: OutcomeName;
  /** Plays one tick, while `outcome` is 'playing'. It knows nothing of `frameSkip`, `stickyActions` or `maxSteps`. */
  tick(action: number): void;
  /** 1 for the no-op and for each open direction. */
  actionMask(): Uint8Array;
  /** The whole game. It is slow to build, so ask only when needed. */
  state(): PacManState;
  /** Another copy, with the same future as this one. */
  clone(): Fork;
}

/** What an agent knows when it must move. The arrays are read-only, and valid only during the call. */
export interface Turn<State = unknown> {
  readonly observation: ObservationArray | number;
  /** 1 for the no-op and for each open direction. */
  readonly actionMask: Uint8Array;
  /** A seeded number in [0, 1). Use it in place of `Math.random`, and results repeat exactly. */
  random(): number;
  /** For planners: a private copy of the game with new chance, so it tells nothing of the real future. */
  fork(): Fork;
  /** What the agent's `initialState` made for this episode. To remember something, change it in place. */
  readonly state: State;
  /** For a team: the index of the ghost whose turn it is. Each ghost has a `random` and a `state` of its own. */
  readonly ghost?: number;
}

/** The turns of several games at once, in flat arrays that are valid only during the call. */
export interface Turns<State = unknown> extends Observations {
  /** The `state` of each game's turn. */
  readonly states: readonly State[];
  /** The `random` of one of the turns. */
  random?(row: number): number;
}

/** One agent may be asked about several games in any order, so what it remembers belongs in its turn's `state`. */
export interface Agent<State = unknown> {
  readonly name: string;
  /** The only side that it can play. With 'ghosts' it is a team, which is asked about each ghost that has a choice. */
  readonly player?: Player;
  /** For a team: a text that changes whenever its play may. Results are paired only if their ghosts have the same. */
  readonly fingerprint?: string;
  /** For an agent with memory: makes a new object at the start of each episode, which all its turns get as `state`. */
  initialState?(): State;
  /** Picks an action: 0 no-op, 1 up, 2 right, 3 left, 4 down. It is called once for each step. */
  act(turn: Turn<State>): number | Promise<number>;
  /** A faster way to `act` in many games, for networks. */
  actAll?(turns: Turns<State>): ArrayLike<number> | Promise<ArrayLike<number>>;
  /** The agent's view of a turn, for display. It comes before `act`, and must leave `state` as it is. */
  explain?(turn: Turn<State>): { probabilities: ArrayLike<number>; value: number };
  /** The game that it was trained on: the default for evaluating and watching it. */
  readonly envId?: string;
  /** The options that it was trained with. It takes its `observation` and `frameStack` to other games too. */
  readonly envOptions?: EnvOptions;
  /** The only space that it can read. A game with another is refused. */
  readonly observationSpace?: Space;
  /** For an agent that knows only the shape that it reads. A flat shape takes any observation of its size. */
  readonly observationShape?: readonly number[];
  /** Frees what the garbage collector cannot. */
  dispose?(): void;
}

/** The part of an agent that a saved policy supplies. The rest comes from the agent file. */
export type Policy = Pick<Agent, 'initialState' | 'act' | 'actAll' | 'explain' | 'dispose'>;
