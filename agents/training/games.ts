import { PacmanGymError } from '../../env/core/errors.js';
import { makeVec, type VecEnv, type VecStep } from '../../env/index.js';
import type { Episode, Task } from './learner.js';
import { ownRewards, type RewardFunction } from './own-reward.js';

interface Tallies {
  /** For each game's current episode. */
  rewards: Float64Array;
  steps: Int32Array;
  discountedRewards: Float64Array;
  /** Of `discountedRewards`, over every step so far. */
  samples: number;
  sumOfSquares: number;
}

export interface GamesState {
  snapshot: Uint8Array;
  tallies: Tallies;
  /** The last step's outcome, which a restored batch does not repeat. */
  last: Pick<VecStep, 'rewards' | 'terminated' | 'truncated'>;
  /** Present if the run has a reward function, which no file can hold. */
  hasOwnReward?: true;
}

/** The batch of games that a learner trains on, with a tally of their episodes and rewards. */
export class TrainingGames {
  /** The latest step. Its arrays are the env's own. */
  now: VecStep;
  private readonly envs: VecEnv;
  private tallies: Tallies;
  private finished: Episode[] = [];

  constructor(
    task: Task,
    readonly numEnvs: number,
    autoresetMode: 'same-step' | 'next-step',
    private readonly discount: number,
    private readonly reward?: RewardFunction,
  ) {
    this.envs = makeVec(task.envId, numEnvs, { ...task.envOptions, autoresetMode });
    this.now = this.envs.reset({ seed: task.seed });
    this.tallies = {
      rewards: new Float64Array(numEnvs),
      steps: new Int32Array(numEnvs),
      discountedRewards: new Float64Array(numEnvs),
      samples: 0,
      sumOfSquares: 0,
    };
  }

  /** The typical size of a return. Dividing rewards by it lets one learning rate suit every reward scheme. */
  get rewardScale(): number {
    return Math.sqrt(this.tallies.sumOfSquares / this.tallies.samples) || 1;
  }

  step(actions: Uint8Array): VecStep {
    const { tallies } = this;
    const { rewards, terminated, truncated, infos, finalInfos } = (this.now = this.play(actions));
    for (let game = 0; game < this.numEnvs; game++) {
      tallies.rewards[game] += rewards[game];
      tallies.steps[game]++;
      tallies.discountedRewards[game] = this.discount * tallies.discountedRewards[game] + rewards[game];
      tallies.sumOfSquares += tallies.discountedRewards[game] ** 2;
      if (terminated[game] || truncated[game]) this.finish(game, finalInfos ?? infos);
    }
    tallies.samples += this.numEnvs;
    return this.now;
  }

  private play(actions: Uint8Array): VecStep {
    if (!this.reward) return this.envs.step(actions);
    const before = {
      observations: this.now.observations.slice(),
      actions,
      isResetting: (game: number) => this.tallies.steps[game] < 0,
    };
    const after = this.envs.step(actions);
    return { ...after, rewards: ownRewards(this.reward, this.envs.observationSpace, before, after) };
  }

  private finish(game: number, { score, cleared }: VecStep['infos']): void {
    const { rewards, steps, discountedRewards } = this.tallies;
    this.finished.push({
      reward: rewards[game],
      steps: steps[game],
      score: score[game],
      cleared: cleared[game] === 1,
    });
    rewards[game] = discountedRewards[game] = 0;
    // A step that only resets the game is no part of the next episode.
    steps[game] = this.envs.autoresetMode === 'next-step' ? -1 : 0;
  }

  /** The episodes that have ended since the last call. */
  takeEpisodes(): Episode[] {
    return this.finished.splice(0);
  }

  saveState(): GamesState {
    const { rewards, terminated, truncated } = this.now;
    const last = { rewards, terminated, truncated };
    const state = structuredClone({ snapshot: this.envs.snapshot(), tallies: this.tallies, last });
    return this.reward ? { ...state, hasOwnReward: true } : state;
  }

  loadState(state: GamesState): void {
    if (Boolean(state.hasOwnReward) !== Boolean(this.reward)) {
      throw new PacmanGymError(
        this.reward
          ? 'This run began with no `reward` function, so it cannot resume with one. Leave it out, or start a new run.'
          : 'This run uses a reward of your own. Pass it as `reward` to trainPpo or trainDqn.',
      );
    }
    const { snapshot, tallies, last } = structuredClone(state);
    this.now = { ...this.envs.restore(snapshot), ...last };
    this.tallies = tallies;
  }
}
