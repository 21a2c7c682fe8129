// What `train` takes and gives.
import { z } from 'zod';
import { type Player, PLAYERS } from '../../env/config/players.js';
import { record } from '../../env/core/validate.js';
import type { Agent } from '../agent.js';
import { PLAN_OPTIONS, type PlanOptions } from './plan.js';
import type { Metrics } from './training.js';

export const BACKEND_CHOICES = ['auto', 'kernels', 'native', 'wasm'] as const;

export interface TrainOptions<
  Hyperparameters = Record<string, unknown>,
> extends PlanOptions<Hyperparameters> {
  /** A saved or shipped agent whose weights to start from. Its algorithm, game and hyperparameters are the defaults. */
  from?: string;
  /** Which side learns. 'ghosts' trains one policy for them all, and needs `opponents`. Default: 'pacman'. */
  player?: Player;
  /** Who plays the other side, as `loadAgent` names them, or 'built-in' for the game's own ghosts. Each episode draws one. */
  opponents?: string[];
  /** Trains Pac-Man and a team in turns. Each meets the other's past versions, and any `opponents` of that side. */
  selfPlay?: boolean;
  /** Trains this many runs in turn, on seeds that count up from `seed`. Each has the whole budget. */
  seeds?: number;
  /** Where networks compute. `auto`, the default, takes the fastest for the network. */
  backend?: (typeof BACKEND_CHOICES)[number];
  /** It changes the speed, and never the agent. By default, the machine's cores up to a cap. */
  threads?: number;
  /** The folder for the agent, its checkpoints and its metrics. Without one, nothing is written. */
  out?: string;
  /** Goes on from the checkpoint in `out`. A budget given with it is the new total. */
  resume?: boolean;
  /** Replaces a run that is already in `out`. */
  overwrite?: boolean;
  /** The time between checkpoints. The default is 30. */
  checkpointSeconds?: number;
  /** The steps between held-out evaluations. By default, they come as often as a small share of the time allows. */
  evalEvery?: number;
  /** The games of each held-out evaluation. The default is 32, and 0 turns them off. */
  evalEpisodes?: number;
  /** Ends training early. What was learned is saved and returned. */
  signal?: AbortSignal;
  /** Called up to ten times a second. */
  onProgress?: (metrics: Metrics) => void;
}

export const TRAIN_OPTIONS = record({
  ...PLAN_OPTIONS.shape,
  from: z.string().min(1),
  player: z.enum(PLAYERS),
  opponents: z.array(z.string().min(1)).min(1).max(64),
  selfPlay: z.boolean(),
  seeds: z.int().min(1).max(100),
  backend: z.enum(BACKEND_CHOICES),
  threads: z.int().min(1).max(64),
  out: z.string().min(1),
  resume: z.boolean(),
  overwrite: z.boolean(),
  checkpointSeconds: z.number().min(0),
  evalEvery: z.int().min(1),
  evalEpisodes: z.int().min(0).max(100_000),
  signal: z.instanceof(AbortSignal),
  onProgress: z.custom((value) => typeof value === 'function', 'Expected a function'),
}).partial();

export interface TrainResult extends Metrics {
  readonly agent: Agent;
  /** In self-play, the team. `agent` is then Pac-Man. */
  readonly ghosts?: Agent;
  readonly seed: string;
  /** `kernels`, `native` or `wasm` for networks, and `js` for the others. */
  readonly backend: string;
  readonly threads: number;
  readonly out: string | undefined;
  /** Whether `signal` ended it before the budget did. */
  readonly interrupted: boolean;
  /** With `seeds`, each run's result. The agent and the metrics above are then the last run's. */
  readonly runs?: readonly TrainResult[];
}
