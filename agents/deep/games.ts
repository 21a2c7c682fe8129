import { MatchEnv, type Side } from '../../env/api/match-env.js';
import type { Allocate } from '../../env/core/buffers.js';
import { PacmanGymError } from '../../env/core/errors.js';
import type { VecStep } from '../../env/index.js';
import { joinSnapshots, splitSnapshot } from '../../env/state/snapshot-format.js';
import type { Episode } from '../training/learner.js';
import { copyArrays, loadInto } from './arrays.js';
import type { Blueprint } from './blueprint.js';
import { Contest } from './contest.js';
import type { OpponentState } from './opponents.js';
import { ownRewards, type RewardFunction } from './own-reward.js';
import type { Share } from './per-game.js';
import { cut, type Job, type Threads } from './threads.js';

/** A reward scale that a run starts with counts for this many steps of its own. */
const PRIOR_SAMPLES = 100_000;

interface Tallies {
  /** For each game's current episode. */
  rewards: Float64Array;
  steps: Int32Array;
  discountedRewards: Float64Array;
  /** The squares of `discountedRewards`: how many so far, their sum in each game, and their sum from before that. */
  samples: number;
  squares: Float64Array;
  sumOfSquares: number;
}

export interface GamesState {
  snapshot: Uint8Array;
  /** Release 0.1.0 has all its squares in `sumOfSquares`. */
  tallies: Omit<Tallies, 'squares'> & Partial<Tallies>;
  /** The last step's outcome, which a restored batch does not repeat. It matters to the 'next-step' autoreset. */
  last?: Pick<VecStep, 'rewards' | 'terminated' | 'truncated'>;
  /** Present if the run has a reward function, which no file can hold. */
  hasOwnReward?: true;
  opponents?: OpponentState[];
}

/** The games that a learner trains on, with a tally of their episodes and rewards. Each thread steps its own share. */
export class TrainingGames implements Share {
  readonly numEnvs: number;
  readonly shares: number;
  readonly first: number;
  readonly end: number;
  /** The share's latest step, as Pac-Man has it but with the learner's rewards. Its arrays are the env's own. */
  now!: VecStep;
  /** A thread with no share has none. */
  readonly envs!: MatchEnv;
  /** Present if an agent plays the other side. */
  readonly contest?: Contest;
  private readonly autoresetMode: Blueprint['autoresetMode'];
  private readonly discount: number;
  private readonly tallies: Tallies;
  private finished: { step: number; episode: Episode }[] = [];
  private stepsTaken = 0;
  private readonly takeFinished: Job<void, TrainingGames['finished']>;
  private readonly snapshotShares: Job<void, Uint8Array>;
  private readonly restoreShares: Job<Uint8Array[], void>;

  constructor(
    blueprint: Blueprint,
    threads: Threads,
    allocate: Allocate,
    private readonly reward?: RewardFunction,
  ) {
    const { envId, envOptions, seed, hyperparameters, autoresetMode } = blueprint;
    this.autoresetMode = autoresetMode;
    const numEnvs = (this.numEnvs = hyperparameters.games);
    this.shares = blueprint.playingThreads;
    this.discount = hyperparameters.discount;
    [this.first, this.end] = cut(0, numEnvs, threads.index, this.shares);
    if (threads.index < this.shares) {
      const seeds = Array.from(
        { length: this.end - this.first },
        (_, slot) => `${seed}/${this.first + slot}`,
      );
      this.envs = new MatchEnv(envId, seeds.length, { ...envOptions, autoresetMode });
      this.now = this.envs.reset({ seed: seeds });
    }
    this.tallies = {
      rewards: allocate(Float64Array, numEnvs),
      steps: allocate(Int32Array, numEnvs),
      discountedRewards: allocate(Float64Array, numEnvs),
      samples: 0,
      squares: allocate(Float64Array, numEnvs),
      sumOfSquares: 0,
    };
    this.takeFinished = threads.defineOwned(() => this.finished.splice(0));
    this.snapshotShares = threads.defineOwned(() => this.envs.snapshot());
    this.restoreShares = threads.defineOwned(
      (share, parts) => void (this.now = this.envs.restore(parts[share])),
    );
    if (envOptions.players) this.contest = new Contest(this, this.envs, blueprint, threads, allocate);
  }

  /** The typical size of a return. Dividing rewards by it lets one learning rate suit every reward scheme. */
  get rewardScale(): number {
    const { squares, sumOfSquares, samples } = this.tallies;
    return Math.sqrt(squares.reduce((sum, square) => sum + square, sumOfSquares) / samples) || 1;
  }

  /** For a network whose values were learned at this scale. */
  assumeRewardScale(scale: number): void {
    Object.assign(this.tallies, { samples: PRIOR_SAMPLES, sumOfSquares: PRIOR_SAMPLES * scale ** 2 });
  }

  /** Steps this thread's share, with Pac-Man's actions. A team gives none, having set its own in `envs.ghosts`. */
  step(actions?: Uint8Array): VecStep {
    const { tallies } = this;
    this.contest?.act((slot) => !this.isResetting(slot));
    const { rewards, terminated, truncated, infos, finalInfos } = (this.now = this.play(actions));
    for (let slot = 0, game = this.first; game < this.end; slot++, game++) {
      tallies.rewards[game] += rewards[slot];
      tallies.steps[game]++;
      tallies.discountedRewards[game] = this.discount * tallies.discountedRewards[game] + rewards[slot];
      tallies.squares[game] += tallies.discountedRewards[game] ** 2;
      if (terminated[slot] || truncated[slot]) this.finish(slot, finalInfos ?? infos);
    }
    tallies.samples += this.numEnvs;
    this.stepsTaken++;
    return this.now;
  }

  private isResetting(slot: number): boolean {
    return this.tallies.steps[this.first + slot] < 0;
  }

  private play(actions?: Uint8Array): VecStep {
    if (!actions) return { ...this.envs.step(), rewards: meanRewards(this.envs.ghosts) };
    if (!this.reward) return this.envs.step(actions);
    const before = {
      observations: this.now.observations.slice(),
      actions,
      isResetting: (slot: number) => this.isResetting(slot),
    };
    const after = this.envs.step(actions);
    return { ...after, rewards: ownRewards(this.reward, this.envs.observationSpace, before, after) };
  }

  private finish(slot: number, { score, cleared }: VecStep['infos']): void {
    const { rewards, steps, discountedRewards } = this.tallies;
    const game = this.first + slot;
    const episode = {
      reward: rewards[game],
      steps: steps[game],
      score: score[slot],
      cleared: cleared[slot] === 1,
    };
    this.finished.push({ step: this.stepsTaken, episode });
    this.contest?.opponents.endEpisode(slot);
    rewards[game] = discountedRewards[game] = 0;
    // A step that only resets the game is no part of the next episode.
    steps[game] = this.autoresetMode === 'next-step' ? -1 : 0;
  }

  /** The episodes that have ended since the last call, in the order that one thread would have seen them. */
  takeEpisodes(): Episode[] {
    const finished = this.takeFinished(this.shares).flat();
    return finished.sort((a, b) => a.step - b.step).map(({ episode }) => episode);
  }

  saveState(): GamesState {
    const { rewards, terminated, truncated } = this.now;
    return {
      snapshot: joinSnapshots(this.snapshotShares(this.shares), this.shareSizes()),
      tallies: copyArrays(this.tallies),
      ...(this.autoresetMode === 'next-step' && {
        last: copyArrays({ rewards, terminated, truncated }),
      }),
      ...(this.reward && { hasOwnReward: true }),
      ...(this.contest && { opponents: this.contest.state.save() }),
    };
  }

  loadState({ snapshot, tallies, last, hasOwnReward, opponents }: GamesState): void {
    if (Boolean(hasOwnReward) !== Boolean(this.reward)) {
      throw new PacmanGymError(
        this.reward
          ? 'This run began with no `reward` function, so it cannot resume with one. Leave it out, or start a new run.'
          : 'This run uses a reward of your own. Pass it as `reward` to trainPpo or trainDqn.',
      );
    }
    this.restoreShares(this.shares, splitSnapshot(snapshot, this.shareSizes()));
    if (this.autoresetMode === 'next-step') this.now = { ...this.now, ...last };
    loadInto(this.tallies, tallies);
    if (opponents) this.contest?.state.load(opponents);
  }

  private shareSizes(): number[] {
    const shares = Array.from({ length: this.shares }, (_, share) =>
      cut(0, this.numEnvs, share, this.shares),
    );
    return shares.map(([first, end]) => end - first);
  }
}

/** For each game, the mean of its ghosts' rewards. */
function meanRewards({ members, size }: Side): Float64Array {
  const means = new Float64Array(members[0].actions.length);
  for (const { results } of members) {
    for (let slot = 0; slot < means.length; slot++) means[slot] += results.rewards[slot] / size;
  }
  return means;
}
