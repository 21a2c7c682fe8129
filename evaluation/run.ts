import { z } from 'zod';
import { MatchEnv, type Observations } from '../env/api/match-env.js';
import type { EnvOptions } from '../env/config/options.js';
import { withTeam } from '../env/config/players.js';
import { Setup } from '../env/config/setup.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { checkMemory, memoryLimitOf } from '../env/core/memory-limit.js';
import type { Seed } from '../env/core/seed.js';
import { ACTION_SPACE } from '../env/core/spaces.js';
import { record, validate } from '../env/core/validate.js';
import type { VecStep } from '../env/index.js';
import type { ObservationOptions } from '../env/observations/index.js';
import { actionLogBytes, EpisodeReplays } from './episode-replays.js';
import { withHeldOutPool, withPresets } from './pool.js';
import { createResults, type Results, type Team, TEAM_FIELDS } from './results.js';
import type { Episode } from './summary.js';

/** No trainer uses a seed that starts with `eval/`. */
export const evaluationSeed = (seed: Seed, episode: number): string => `eval/${seed}/${episode}`;

export const DEFAULT_EPISODES = 100;
const MAX_EPISODES = 100_000;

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
  /** Who steers the ghosts, and what they observe: `features` by default. Left out, they follow their own minds. */
  ghosts?: Team & ObservationOptions;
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
  ghosts: record({
    ...TEAM_FIELDS,
    observation: z.unknown().optional(),
    frameStack: z.unknown().optional(),
  }).optional(),
  memoryLimit: z.number().optional(),
});

/** An episode under way. */
export interface ActiveEpisode {
  /** Its game's index in `envs`. */
  readonly slot: number;
  readonly episode: number;
  readonly seed: string;
}

/** A ghost that has a choice, by its index in its game. */
export interface WaitingGhost {
  readonly episode: ActiveEpisode;
  readonly ghost: number;
}

interface EpisodeLog extends ActiveEpisode {
  readonly deaths: Episode['deaths'];
  steps: number;
  reward: number;
}

/**
 * Plays a fixed list of episodes for whoever supplies the actions:
 *
 *     while (!run.done) run.step(policy(run.observe()));
 *     while (!run.done) run.step(policy(run.observe()), team(run.observeGhosts())); // with the setting `ghosts`
 *
 * A free slot of the batch takes the next episode of the list, and every episode is played to its end. So short
 * episodes get no extra weight, as they do where the first N to finish are counted.
 */
export class EvaluationRun {
  readonly envs: MatchEnv;
  readonly episodes: number;
  /** An estimate for the games, their logs and the results, which `memoryLimit` is checked against. */
  readonly memoryBytes: number;
  readonly #seed: number | string;
  readonly #options: EnvOptions;
  readonly #team?: Team;
  readonly #finished: Episode[] = [];
  readonly #replays: EpisodeReplays;
  #active: EpisodeLog[] = [];
  /** The seats that wait for an action. */
  #waiting!: { pacman: number[]; ghosts: number[] };
  #started = 0;
  #latest: VecStep;

  constructor(id: string, settings: RunSettings = {}) {
    const { episodes, seed, batchSize, ghosts, memoryLimit, ...given } = validate(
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
    this.envs = new MatchEnv(
      id,
      slots,
      ghosts ? withTeam(id, limited, ghosts as ObservationOptions) : limited,
    );
    const lives = Math.max(...setup.variants.map(({ rules }) => rules.lives));
    const resultBytes = episodes * (EPISODE_BYTES + (lives + 1) * DEATH_BYTES);
    this.memoryBytes = checkMemory(
      this.envs.memoryBytes + actionLogBytes(this.envs) + resultBytes,
      memoryLimitOf(setup.options),
    );
    this.#replays = new EpisodeReplays(this.envs);
    this.episodes = episodes;
    this.#seed = seed;
    this.#options = JSON.parse(JSON.stringify(withPresets(id, options))) as EnvOptions;
    this.#team = ghosts && {
      name: ghosts.name,
      ...(ghosts.fingerprint && { fingerprint: ghosts.fingerprint }),
    };
    const seeds = Array.from({ length: slots }, (_, slot) => this.#episode(slot));
    this.#latest = this.envs.reset({ seed: seeds });
    this.#listWaiting();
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

  /** The ghost behind each row of `observeGhosts()`. */
  get waitingGhosts(): WaitingGhost[] {
    const { ghosts } = this.envs;
    const episodes = new Map(this.#active.map((episode) => [episode.slot, episode]));
    return this.#waiting.ghosts.map((seat) => ({
      episode: episodes.get(ghosts.slotOf(seat)) as ActiveEpisode,
      ghost: seat % ghosts.size,
    }));
  }

  /** The games that wait for an action. There are fewer as the list runs out. */
  observe(): Observations {
    return this.envs.pacman.observe(this.#waiting.pacman);
  }

  /** The ghosts of those games that have a choice at this step. There may be none. */
  observeGhosts(): Observations {
    return this.envs.ghosts.observe(this.#waiting.ghosts);
  }

  /** Takes an action for each row of `observe()`, and of `observeGhosts()`. A bad one is refused before any game moves. */
  step(actions: ArrayLike<number>, ghostActions: ArrayLike<number> = []): void {
    if (this.done) throw new PacmanGymError('Every episode of this evaluation has ended. Read its results.');
    const { envs } = this;
    const waiting = this.#waiting;
    checkActions(actions, waiting.pacman.length, 'action', (row) => this.#active[row]);
    checkActions(
      ghostActions,
      waiting.ghosts.length,
      'ghost action',
      (row) => this.waitingGhosts[row].episode,
    );
    envs.pacman.act(waiting.pacman, actions);
    envs.ghosts.act(waiting.ghosts, ghostActions);
    for (const { slot, steps } of this.#active) this.#replays.log(slot, steps);
    this.#latest = envs.step();
    for (const game of this.#active) this.#record(game);

    const { terminated, truncated } = this.#latest;
    const isOver = ({ slot }: EpisodeLog): boolean => terminated[slot] + truncated[slot] > 0;
    const ended = this.#active.filter(isOver);
    for (const game of ended) this.#finish(game);
    this.#active = this.#active.filter((game) => !isOver(game));
    this.#refill(ended.slice(0, this.episodes - this.#started));
    this.#listWaiting();
  }

  results(name: string): Results {
    if (!this.done) {
      throw new PacmanGymError(
        `Only ${this.finished} of ${this.episodes} episodes have ended. Step until the run is done.`,
      );
    }
    return createResults({
      name,
      envId: this.envs.id,
      options: this.#options,
      seed: this.#seed,
      ghosts: this.#team,
      episodes: this.#finished,
      ...this.#replays.bestAndWorst(this.#options),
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

  #listWaiting(): void {
    const slots = this.#active.map(({ slot }) => slot);
    this.#waiting = { pacman: slots, ghosts: this.envs.ghosts.waiting(slots) };
  }

  #record(game: EpisodeLog): void {
    const { slot } = game;
    const { rewards, infos } = this.#latest;
    game.steps++;
    game.reward += rewards[slot];
    // A step names only its last death, which stands for the others where `frameSkip` hides several.
    for (let death = 0; death < infos.deaths[slot]; death++) {
      const { x, y } = this.envs.game(slot).board;
      const tile = infos.caughtAt[slot];
      game.deaths.push({ ghost: infos.caughtBy[slot], x: x[tile], y: y[tile] });
    }
  }

  #finish({ slot, episode, seed, reward, steps, deaths }: EpisodeLog): void {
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
    this.#replays.finish(slot, { episode, seed, steps, score });
  }
}

function checkActions(
  actions: ArrayLike<number>,
  count: number,
  noun: string,
  episodeOf: (row: number) => ActiveEpisode,
): void {
  if (actions?.length !== count) {
    throw new PacmanGymError(
      `Expected ${count} ${noun}s, one for each observation, but got ${show(actions?.length ?? actions)}.`,
    );
  }
  for (let row = 0; row < count; row++) {
    if (Number.isInteger(actions[row]) && actions[row] >= 0 && actions[row] < ACTION_SPACE.n) continue;
    throw new PacmanGymError(
      `Bad ${noun} ${show(actions[row])} in episode ${episodeOf(row).episode}. Use 0 (no-op), 1 (up), 2 (right), 3 (left) or 4 (down).`,
    );
  }
}
