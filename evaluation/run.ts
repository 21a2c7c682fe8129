import { z } from 'zod';
import { type Replay, recordReplay } from '../env/api/replay.js';
import type { EnvOptions } from '../env/config/options.js';
import { Setup } from '../env/config/setup.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { checkMemory, memoryLimitOf } from '../env/core/memory-limit.js';
import type { Seed } from '../env/core/seed.js';
import { ACTION_SPACE, type ObservationArray, sizeOf } from '../env/core/spaces.js';
import { record, validate } from '../env/core/validate.js';
import { makeVec, type VecEnv, type VecStep } from '../env/index.js';
import { withHeldOutPool, withPresets } from './pool.js';
import { createResults, type Results } from './results.js';
import type { Episode } from './summary.js';

/** No trainer uses a seed that starts with `eval/`. */
export const evaluationSeed = (seed: Seed, episode: number): string => `eval/${seed}/${episode}`;

export const DEFAULT_EPISODES = 100;
const MAX_EPISODES = 100_000;
/** A longer episode is played to its end and counts in full, but its replay stops here. */
const MAX_REPLAY_STEPS = 1_000_000;

/** Upper estimates for the record of an episode and of a death, as objects and then as JSON. */
const EPISODE_BYTES = 512;
const DEATH_BYTES = 256;

export interface RunSettings {
  /** Default: 100. */
  episodes?: number;
  /** Picks the set of games. Default: 0. */
  seed?: Seed;
  /** A game with pools of mazes is played on the whole held-out one, unless `split` is 'train'. */
  options?: EnvOptions;
  /** How many games are played at once. It changes the speed, and never the results. Default: 64. */
  batchSize?: number;
  /** @internal A server's cap in bytes. It overrides the option of this name, and is not recorded in the results. */
  memoryLimit?: number;
}

const settingsSchema = record({
  episodes: z.int().min(1).max(MAX_EPISODES).default(DEFAULT_EPISODES),
  seed: z
    .union([z.int().nonnegative(), z.bigint().nonnegative().transform(String), z.string()], {
      error: 'A seed is a non-negative integer or a string',
    })
    .default(0),
  options: z.looseObject({}).default({}),
  batchSize: z.int().min(1).default(64),
  memoryLimit: z.number().optional(),
});

/** What the games that wait for an action show, in flat arrays that are valid until the next step. */
export interface Observations {
  readonly count: number;
  readonly observations: ObservationArray;
  /** Five for each game. */
  readonly actionMasks: Uint8Array;
}

/** An episode under way. */
export interface ActiveEpisode {
  /** Its game's index in `envs`. */
  readonly slot: number;
  readonly episode: number;
  readonly seed: string;
}

interface EpisodeLog extends ActiveEpisode {
  readonly deaths: Episode['deaths'];
  steps: number;
  reward: number;
}

interface Highlight {
  readonly score: number;
  readonly game: EpisodeLog;
  readonly actions: Uint8Array;
}

/**
 * Plays a fixed list of episodes for whoever supplies the actions:
 *
 *     while (!run.done) run.step(policy(run.observe()));
 *
 * A free slot of the batch takes the next episode of the list, and every episode is played to its end. So short
 * episodes get no extra weight, as they do where the first N to finish are counted.
 */
export class EvaluationRun {
  readonly envs: VecEnv;
  readonly episodes: number;
  /** An estimate for the games, their logs and the results, which `memoryLimit` is checked against. */
  readonly memoryBytes: number;
  readonly #seed: number | string;
  readonly #options: EnvOptions;
  readonly #finished: Episode[] = [];
  readonly #actions: Uint8Array;
  /** For each slot, the actions of its episode so far. */
  readonly #logs: Uint8Array[];
  #active: EpisodeLog[] = [];
  #started = 0;
  #latest: VecStep;
  #best?: Highlight;
  #worst?: Highlight;

  constructor(id: string, settings: RunSettings = {}) {
    const { episodes, seed, batchSize, memoryLimit, ...given } = validate(
      settingsSchema,
      settings,
      'setting',
    );
    const options = withHeldOutPool(id, given.options);
    const limited = { ...options, ...(memoryLimit !== undefined && { memoryLimit }) };
    const slots = Math.min(batchSize, episodes);
    // The replays are made with `make`, so options that only a batch takes must be refused now.
    const setup = new Setup(id, limited);
    // A slot with no episode left restarts by itself, and plays on unrecorded.
    this.envs = makeVec(id, slots, limited);
    const logSize = Math.min(setup.maxSteps, MAX_REPLAY_STEPS);
    const lives = Math.max(...setup.variants.map(({ rules }) => rules.lives));
    const resultBytes = episodes * (EPISODE_BYTES + (lives + 1) * DEATH_BYTES);
    this.memoryBytes = checkMemory(
      this.envs.memoryBytes + slots * logSize + resultBytes,
      memoryLimitOf(setup.options),
    );
    this.#logs = Array.from({ length: slots }, () => new Uint8Array(logSize));
    this.episodes = episodes;
    this.#seed = seed;
    this.#options = JSON.parse(JSON.stringify(withPresets(id, options))) as EnvOptions;
    this.#actions = new Uint8Array(slots);
    const seeds = Array.from({ length: slots }, (_, slot) => this.#episode(slot));
    this.#latest = this.envs.reset({ seed: seeds });
  }

  /** How many episodes have ended. */
  get finished(): number {
    return this.#started - this.#active.length;
  }

  get done(): boolean {
    return this.#active.length === 0;
  }

  /** The episode behind each row of `observe()`. Each is the same object for as long as its episode lasts. */
  get active(): readonly ActiveEpisode[] {
    return this.#active;
  }

  /** The games that wait for an action. There are fewer as the list runs out. */
  observe(): Observations {
    const { observations, actionMasks } = this.#latest;
    return {
      count: this.#active.length,
      observations: this.#rowsOf(observations, sizeOf(this.envs.observationSpace)),
      actionMasks: this.#rowsOf(actionMasks, ACTION_SPACE.n),
    };
  }

  /** Takes an action for each row of `observe()`. A bad one is refused before any game moves. */
  step(actions: ArrayLike<number>): void {
    this.#check(actions);
    this.#active.forEach(({ slot }, row) => (this.#actions[slot] = actions[row]));
    this.#latest = this.envs.step(this.#actions);
    for (const game of this.#active) this.#record(game);

    const { terminated, truncated } = this.#latest;
    const isOver = ({ slot }: EpisodeLog): boolean => terminated[slot] + truncated[slot] > 0;
    const ended = this.#active.filter(isOver);
    if (ended.length === 0) return;
    for (const game of ended) this.#finish(game);
    this.#active = this.#active.filter((game) => !isOver(game));
    this.#refill(ended.slice(0, this.episodes - this.#started));
  }

  results(name: string): Results {
    if (!this.done || !this.#best || !this.#worst) {
      throw new PacmanGymError(
        `Only ${this.finished} of ${this.episodes} episodes have ended. Step until the run is done.`,
      );
    }
    return createResults({
      name,
      envId: this.envs.id,
      options: this.#options,
      seed: this.#seed,
      episodes: this.#finished,
      best: this.#replayOf(this.#best),
      worst: this.#replayOf(this.#worst),
    });
  }

  /** Gives `slot` the next episode of the list, and returns its seed. */
  #episode(slot: number): string {
    const episode = this.#started++;
    const seed = evaluationSeed(this.#seed, episode);
    this.#active.push({ slot, episode, seed, deaths: [], steps: 0, reward: 0 });
    return seed;
  }

  #refill(freed: readonly ActiveEpisode[]): void {
    if (freed.length === 0) return;
    const seeds = new Array<string | null>(this.envs.numEnvs).fill(null);
    for (const { slot } of freed) seeds[slot] = this.#episode(slot);
    this.#active.sort((a, b) => a.slot - b.slot);
    this.#latest = this.envs.reset({ seed: seeds, mask: seeds.map((seed) => seed !== null) });
  }

  #rowsOf<Rows extends ObservationArray>(batch: Rows, size: number): Rows {
    if (this.#active.length === this.envs.numEnvs) return batch;
    const rows = batch.slice(0, this.#active.length * size) as Rows;
    this.#active.forEach(({ slot }, row) =>
      rows.set(batch.subarray(slot * size, (slot + 1) * size), row * size),
    );
    return rows;
  }

  #check(actions: ArrayLike<number>): void {
    if (this.done) throw new PacmanGymError('Every episode of this evaluation has ended. Read its results.');
    if (actions?.length !== this.#active.length) {
      throw new PacmanGymError(
        `Expected ${this.#active.length} actions, one for each observation, but got ${show(actions?.length ?? actions)}.`,
      );
    }
    this.#active.forEach(({ episode }, row) => {
      if (Number.isInteger(actions[row]) && actions[row] >= 0 && actions[row] < ACTION_SPACE.n) return;
      throw new PacmanGymError(
        `Bad action ${show(actions[row])} in episode ${episode}. Use 0 (no-op), 1 (up), 2 (right), 3 (left) or 4 (down).`,
      );
    });
  }

  #record(game: EpisodeLog): void {
    const { slot } = game;
    const { rewards, infos } = this.#latest;
    if (game.steps < MAX_REPLAY_STEPS) this.#logs[slot][game.steps] = this.#actions[slot];
    game.steps++;
    game.reward += rewards[slot];
    // A step names only its last death, which stands for the others where `frameSkip` hides several.
    for (let death = 0; death < infos.deaths[slot]; death++) {
      const { x, y } = this.envs.game(slot).board;
      const tile = infos.caughtAt[slot];
      game.deaths.push({ ghost: infos.caughtBy[slot], x: x[tile], y: y[tile] });
    }
  }

  #finish(game: EpisodeLog): void {
    const { slot, episode, reward, steps, deaths } = game;
    const { infos, truncated } = this.#latest;
    const score = infos.score[slot];
    this.#finished[episode] = {
      score,
      reward,
      steps,
      level: infos.level[slot],
      cleared: infos.cleared[slot] === 1,
      truncated: truncated[slot] === 1,
      mazeId: infos.mazeId[slot],
      ...(infos.variantId && { variantId: infos.variantId[slot] }),
      deaths,
    };
    // A tie goes to the earlier episode of the list, whichever ended first.
    const outdoes = (held: Highlight | undefined, sign: number): boolean =>
      !held || (sign * (score - held.score) || held.game.episode - episode) > 0;
    const highlight = (): Highlight => ({ score, game, actions: this.#logs[slot].slice(0, steps) });
    if (outdoes(this.#best, 1)) this.#best = highlight();
    if (outdoes(this.#worst, -1)) this.#worst = highlight();
  }

  #replayOf({ game: { seed }, actions }: Highlight): Replay {
    return recordReplay({ envId: this.envs.id, options: this.#options, seed, actions });
  }
}
