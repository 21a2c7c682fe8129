import type { Player } from '../../env/config/players.js';
import { PacmanGymError } from '../../env/core/errors.js';
import type { AgentFile } from './agent-file.js';
import { isFinitePolicy, isFiniteState } from './finite.js';
import type { Algorithm, Compute, Episode, Learner, Opponent } from './learner.js';
import type { Plan } from './plan.js';

/** Averages are over this many of the latest episodes. */
const RECENT_EPISODES = 200;

/** An evaluation during training, on seeds and mazes that training never meets. */
export interface HeldOutMetrics {
  /** How far training had come. */
  readonly steps: number;
  readonly episodes: number;
  readonly clearRate: number;
  readonly meanScore: number;
  readonly meanReward: number;
  readonly meanSteps: number;
}

/** Where a run stands. The averages are null until an episode has ended. */
export interface Metrics {
  readonly steps: number;
  readonly episodes: number;
  /** Time spent learning. */
  readonly seconds: number;
  /** The share of the budget that is used, from 0 to 1. */
  readonly progress: number;
  readonly stepsPerSecond: number;
  readonly clearRate: number | null;
  readonly meanScore: number | null;
  readonly meanReward: number | null;
  readonly meanSteps: number | null;
  /** From the latest round. */
  readonly losses: Readonly<Record<string, number>>;
  /** The latest one, in a run of `train`. */
  readonly heldOut?: HeldOutMetrics;
}

interface Totals {
  steps: number;
  episodes: number;
  seconds: number;
  recent: Episode[];
  losses: Metrics['losses'];
}

export interface TrainingState {
  readonly totals: Totals;
  readonly learner: unknown;
}

/** Drives a learner through its budget. It touches no files, so it runs in a browser too. */
export class Training {
  /** With the learner's defaults filled in. */
  readonly plan: Plan;
  private readonly learner: Learner;
  private totals: Totals = { steps: 0, episodes: 0, seconds: 0, recent: [], losses: {} };

  constructor(
    algorithm: Algorithm,
    plan: Plan,
    compute?: Compute,
    resumes?: TrainingState,
    opponents?: readonly Opponent[],
  ) {
    const { env: envId, envOptions, player, hyperparameters } = plan;
    this.learner = algorithm.createLearner({
      envId,
      envOptions,
      player,
      opponents,
      hyperparameters,
      compute,
      resumes: resumes?.learner,
      seed: `train/${plan.seed}`,
    });
    this.plan = {
      ...plan,
      envOptions: this.learner.envOptions,
      hyperparameters: { ...this.learner.hyperparameters },
    };
  }

  get threads(): number {
    return this.learner.threads ?? 1;
  }

  /** Takes a saved agent's weights, before any learning. */
  async startFrom(file: AgentFile): Promise<void> {
    if (!this.learner.startFrom) throw new PacmanGymError(`${this.plan.algo} cannot start from an agent.`);
    await this.learner.startFrom(file);
  }

  get progress(): number {
    const { unit, amount } = this.plan.budget;
    return Math.min(1, this.totals[unit] / amount);
  }

  /** One round. If it throws, what was learned is spoilt and must not be saved. */
  learn(): void {
    const { totals } = this;
    const start = performance.now();
    const { steps, episodes, losses } = this.learner.learn(this.progress);
    totals.seconds += (performance.now() - start) / 1000;
    totals.steps += steps;
    totals.episodes += episodes.length;
    totals.losses = losses;
    if (episodes.length > 0) totals.recent = totals.recent.concat(episodes).slice(-RECENT_EPISODES);

    for (const [name, value] of Object.entries(losses)) {
      if (!Number.isFinite(value)) throw this.diverged(`${name} became ${value}`);
    }
  }

  metrics(): Metrics {
    const { steps, episodes, seconds, recent, losses } = this.totals;
    const mean = (metric: (episode: Episode) => number): number | null =>
      recent.length === 0 ? null : recent.reduce((sum, episode) => sum + metric(episode), 0) / recent.length;
    return {
      steps,
      episodes,
      seconds,
      progress: this.progress,
      stepsPerSecond: seconds > 0 ? steps / seconds : 0,
      clearRate: mean((episode) => Number(episode.cleared)),
      meanScore: mean((episode) => episode.score),
      meanReward: mean((episode) => episode.reward),
      meanSteps: mean((episode) => episode.steps),
      losses,
    };
  }

  /**
   * The agent as it is now: in self-play, that of one `side`.
   * `backend` is noted in it, since the weights repeat exactly only on that one.
   */
  agentFile(backend: string, side: Player = this.plan.player ?? 'pacman'): AgentFile {
    const { algo, env: envId, seed, budget, from, selfPlay } = this.plan;
    const learner = this.learner.sides?.[side] ?? this.learner;
    const { envOptions, observationSpace, hyperparameters } = learner;
    const opponents = this.plan.opponents?.map(({ name }) => name);
    const policy = learner.savePolicy();
    if (!isFinitePolicy(policy)) throw this.diverged('some weights are not finite');
    return {
      algo,
      ...(side === 'ghosts' && { player: side }),
      envId,
      envOptions,
      observationSpace,
      training: {
        seed,
        budget,
        steps: this.totals.steps,
        backend,
        hyperparameters,
        from,
        opponents,
        selfPlay,
      },
      policy,
    };
  }

  saveState(): TrainingState {
    const learner = this.learner.saveState();
    if (!isFiniteState(learner)) throw this.diverged('some weights are not finite');
    return { totals: { ...this.totals }, learner };
  }

  loadState({ totals, learner }: TrainingState): void {
    this.learner.loadState(learner);
    this.totals = { ...totals };
    if (isFiniteState(learner) && isFinitePolicy(this.learner.savePolicy())) return;
    throw new PacmanGymError(
      'This run cannot resume: some weights in its checkpoint are not finite. Start again with a lower learningRate.',
    );
  }

  dispose(): void {
    this.learner.dispose?.();
  }

  private diverged(symptom: string): PacmanGymError {
    return new PacmanGymError(
      `Training stopped at step ${this.totals.steps}: ${symptom}. Try a lower learningRate.`,
    );
  }
}
