// Evaluation during training. A copy of the agent plays unseen seeds and mazes, so the learner is not touched.
import { setImmediate } from 'node:timers/promises';
import { PacmanGymError } from '../../env/core/errors.js';
import type { Results } from '../../evaluation/index.js';
import { poolOf } from '../../evaluation/pool.js';
import type { Agent } from '../agent.js';
import { evaluateOn } from '../evaluate.js';
import { chooseGame } from '../game-choice.js';
import { type AgentFile, readAgent } from './agent-file.js';
import type { Opponent } from './learner.js';
import type { HeldOutMetrics, Metrics, Training } from './training.js';

/** Not `eval`'s default seed, so that a run chosen by its curve still has unseen games to be judged on. */
const SEED = 'during-training';
const DEFAULT_EPISODES = 32;

/** By default, one comes after each of these parts of the budget, unless they have had their share of the time. */
const PARTS = 50;
const TIME_SHARE = 1 / 25;
/** That share of a short run buys too few for a curve, so it may spend this long on one after each fifth. */
const SHORT_RUN = { parts: 5, seconds: 1 };
/** An agent can be stuck in a game with no end. So by default one is dropped after this long, or its share if longer. */
const LEAST_TIME_LIMIT_SECONDS = 5;
const YIELD_MILLISECONDS = 100;

export interface HeldOutSettings {
  readonly evalEvery?: number;
  readonly evalEpisodes?: number;
}

class Dropped extends Error {}

export class HeldOutEvaluator {
  private secondsSpent = 0;
  private readonly start: Metrics;
  private previous: Metrics;

  constructor(
    private readonly training: Training,
    private readonly opponents: readonly Opponent[],
    private readonly settings: HeldOutSettings,
    private readonly signal?: AbortSignal,
  ) {
    this.start = this.previous = training.metrics();
  }

  /** By default, one comes only with a line of the log, so that the machine's speed adds no lines. */
  isDue(isLogged: boolean): boolean {
    const { evalEvery, evalEpisodes } = this.settings;
    if (evalEpisodes === 0 || !(isLogged || evalEvery)) return false;
    const now = this.training.metrics();
    if (now.progress === 1) return true;
    const { previous, secondsSpent } = this;
    if (evalEvery) return Math.floor(now.steps / evalEvery) > Math.floor(previous.steps / evalEvery);
    const hasEndedOneOf = (parts: number): boolean =>
      Math.floor(now.progress * parts) > Math.floor(previous.progress * parts);
    return (
      (hasEndedOneOf(PARTS) && secondsSpent <= TIME_SHARE * (now.seconds - this.start.seconds)) ||
      (hasEndedOneOf(SHORT_RUN.parts) && secondsSpent <= SHORT_RUN.seconds)
    );
  }

  /** Gives nothing if the evaluation was dropped. */
  async evaluate(file: AgentFile): Promise<HeldOutMetrics | undefined> {
    const now = this.training.metrics();
    const { evalEvery, evalEpisodes } = this.settings;
    const isAskedFor = evalEvery !== undefined || evalEpisodes !== undefined;
    const timeLimit = isAskedFor ? Infinity : Math.max(LEAST_TIME_LIMIT_SECONDS, TIME_SHARE * now.seconds);
    const episodes = evalEpisodes ?? DEFAULT_EPISODES;
    // A `memoryLimit` is for the learner's batch, which may be smaller than this one.
    const envOptions = { ...file.envOptions, memoryLimit: undefined };

    const startedAt = performance.now();
    const agent = await readAgent({ ...file, envOptions });
    try {
      const stoppable = this.stoppable(agent, startedAt + timeLimit * 1000);
      const all = await this.play(stoppable, episodes);
      const mean = (figure: (results: Results) => number): number =>
        all.reduce((sum, results) => sum + figure(results) * (results.episodes.length / episodes), 0);
      return {
        steps: now.steps,
        episodes,
        clearRate: mean(({ clearRate }) => clearRate),
        meanScore: mean(({ score }) => score.mean),
        meanReward: mean(({ meanReward }) => meanReward),
        meanSteps: mean(({ meanSteps }) => meanSteps),
      };
    } catch (error) {
      if (error instanceof Dropped) return undefined;
      throw error;
    } finally {
      agent.dispose?.();
      this.previous = now;
      this.secondsSpent += (performance.now() - startedAt) / 1000;
    }
  }

  /** The episodes are shared out among the opponents. The figures are Pac-Man's, whichever side learns. */
  private async play(agent: Agent, episodes: number): Promise<Results[]> {
    const { envId = '', envOptions = {} } = agent;
    // For a run that trains on the test pool, it is the train pool that is held out.
    const game = chooseGame([agent], envId, poolOf(envId, envOptions) === 'test' ? { split: 'train' } : {});
    // Self-play's opponents may be of either side, and its agent is the Pac-Man.
    const isOfOtherSide = (other: Agent | null): boolean =>
      !this.training.plan.selfPlay || !other || other.player === 'ghosts';
    const opponents = this.opponents
      .map(({ agent }) => agent)
      .filter(isOfOtherSide)
      .slice(0, episodes);
    if (opponents.length === 0) opponents.push(null);
    const all: Results[] = [];
    for (const [index, opponent] of opponents.entries()) {
      const [pacman, ghosts] =
        opponent && agent.player === 'ghosts' ? [opponent, agent] : [agent, opponent ?? undefined];
      const share = Math.ceil((episodes - index) / opponents.length);
      all.push(await evaluateOn(pacman, game, { episodes: share, seed: SEED, ghosts }));
    }
    return all;
  }

  /** The same agent, but it lets Ctrl-C be heard, and throws once it should stop. */
  private stoppable(agent: Agent, deadline: number): Agent {
    let yieldedAt = performance.now();
    const guard =
      <Input, Output>(move: (input: Input) => Output | Promise<Output>) =>
      async (input: Input): Promise<Output> => {
        if (performance.now() > yieldedAt + YIELD_MILLISECONDS) {
          await setImmediate();
          yieldedAt = performance.now();
          if (this.signal?.aborted || yieldedAt > deadline) throw new Dropped();
        }
        return move(input);
      };
    return { ...agent, act: guard(agent.act), ...(agent.actAll && { actAll: guard(agent.actAll) }) };
  }
}

/** A resumed run keeps its settings, unless it is given others. */
export function heldOutSettings(given: HeldOutSettings, saved: HeldOutSettings = {}): HeldOutSettings {
  const { evalEvery = saved.evalEvery, evalEpisodes = saved.evalEpisodes } = given;
  if (given.evalEvery === undefined || evalEpisodes !== 0) return { evalEvery, evalEpisodes };
  throw new PacmanGymError(
    'An interval is given for held-out evaluations, but they have 0 episodes. Give them some, or leave the interval out.',
  );
}
