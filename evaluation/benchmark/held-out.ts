import { evaluationSeed, EvaluationRun } from '../run.js';
import { encodeActions } from './actions.js';
import { steerGhosts } from './opponents.js';
import type { EpisodeRecord } from './submission.js';
import { seedOfRun, type Task } from './tasks.js';

/** The held-out episodes of one training seed. It steers the task's opponents, and keeps Pac-Man's actions. */
export class HeldOutGames extends EvaluationRun {
  readonly #seed: string;
  readonly #actions: number[][];
  readonly #steer?: () => number[];
  /** Drawn once for each step, so that a refused action leaves the ghosts' chance as it was. */
  #ghostActions?: number[];

  constructor(task: Task, seed: number, frameStack = 1) {
    const { envId, testOptions, episodes, opponents } = task;
    super(envId, {
      options: { ...testOptions, frameStack },
      episodes,
      seed: seedOfRun(task, seed),
      ghosts: opponents && { name: task.name, observation: 'team', frameStack: 1 },
    });
    this.#steer = opponents && steerGhosts(this, opponents);
    this.#seed = seedOfRun(task, seed);
    this.#actions = Array.from({ length: episodes }, () => []);
  }

  override step(actions: ArrayLike<number>): void {
    const playing = [...this.active];
    this.#ghostActions ??= this.#steer?.();
    super.step(actions, this.#ghostActions);
    this.#ghostActions = undefined;
    playing.forEach(({ episode }, row) => this.#actions[episode].push(actions[row]));
  }

  /** Once all have ended. */
  records(): EpisodeRecord[] {
    return this.results('').episodes.map(({ score }, episode) => ({
      seed: evaluationSeed(this.#seed, episode),
      score,
      actions: encodeActions(this.#actions[episode]),
    }));
  }
}
