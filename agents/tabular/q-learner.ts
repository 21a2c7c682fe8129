import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { type Env, make } from '../../env/index.js';
import type { EnvOptions } from '../../env/config/options.js';
import type { Space } from '../../env/core/spaces.js';
import { validate } from '../../env/core/validate.js';
import { bestActions, legalActions, pick } from '../actions.js';
import type { Policy, Turn } from '../agent.js';
import { turnsOf } from '../play.js';
import type { Learner, Round, Task } from '../training/learner.js';

/** Action values that can be learned. `State` is all that they need to know of a turn. */
export interface QFunction<State, Saved> {
  encode(turn: Turn): State;
  /** One for each action. */
  values(state: State): ArrayLike<number>;
  /** One step of gradient ascent on the value of an action. */
  update(state: State, action: number, step: number): void;
  /** Plain JSON. */
  save(): Saved;
  load(saved: Saved): void;
}

export type QSettings = {
  discount: number;
  learningRate: number;
  /** The chance of a random move. */
  epsilon: number;
  /** Whether the learning rate and epsilon fall to 0 over the budget. */
  anneal: boolean;
};

export function settingsWith(defaults: QSettings): { [Name in keyof QSettings]: z.ZodType<QSettings[Name]> } {
  const fraction = z.number().min(0).max(1);
  return {
    discount: fraction.default(defaults.discount),
    learningRate: fraction.positive().default(defaults.learningRate),
    epsilon: fraction.default(defaults.epsilon),
    anneal: z.boolean().default(defaults.anneal),
  };
}

/** What textbooks and Berkeley's course call them. The nearest spelling would be a wrong guess. */
const TEXTBOOK_NAMES = { alpha: 'learningRate', gamma: 'discount' };

export function readSettings<Schema extends z.ZodType>(schema: Schema, task: Task): z.output<Schema> {
  for (const [theirs, ours] of Object.entries(TEXTBOOK_NAMES)) {
    if (task.hyperparameters[theirs] !== undefined) {
      throw new PacmanGymError(`Unknown hyperparameter "${theirs}". It is called "${ours}" here.`);
    }
  }
  return validate(schema, task.hyperparameters, 'hyperparameter');
}

/** Takes the best legal action, and breaks ties at random. */
export function greedyPolicy<State>(q: QFunction<State, unknown>): Policy {
  return { act: (turn) => pick(bestActions(q.values(q.encode(turn)), turn.actionMask), turn.random) };
}

/** Watkins's Q-learning, an episode a round. */
export class QLearner<State, Saved> implements Learner<{ episodes: number; saved: Saved }> {
  readonly envOptions: EnvOptions;
  readonly observationSpace: Space;
  readonly #env: Env;
  #episodes = 0;

  constructor(
    private readonly task: Task,
    private readonly q: QFunction<State, Saved>,
    readonly hyperparameters: QSettings,
  ) {
    this.envOptions = task.envOptions;
    this.#env = make(task.envId, task.envOptions);
    this.observationSpace = this.#env.observationSpace;
  }

  learn(progress: number): Round {
    const { q } = this;
    const { discount, learningRate, epsilon, anneal } = this.hyperparameters;
    const scale = anneal ? 1 - progress : 1;
    const start = this.#env.reset({ seed: `${this.task.seed}/${this.#episodes++}` });
    const turnAt = turnsOf(this.#env);
    let turn = turnAt(start.observation);
    let state = q.encode(turn);
    let [steps, rewards, tdErrors] = [0, 0, 0];

    for (;;) {
      const values = q.values(state);
      const explores = turn.random() < epsilon * scale;
      const action = pick(
        explores ? legalActions(turn.actionMask) : bestActions(values, turn.actionMask),
        turn.random,
      );
      const { observation, reward, terminated, truncated, info } = this.#env.step(action);

      turn = turnAt(observation);
      const next = q.encode(turn);
      // An episode that was only cut short still has a future.
      const nextValue = terminated ? 0 : maxLegal(q.values(next), turn.actionMask);
      const tdError = reward + discount * nextValue - values[action];
      q.update(state, action, learningRate * scale * tdError);
      state = next;

      steps++;
      rewards += reward;
      tdErrors += Math.abs(tdError);
      if (terminated || truncated || !Number.isFinite(tdError)) {
        const episode = { reward: rewards, steps, score: info.score, cleared: info.cleared };
        return { steps, episodes: [episode], losses: { tdError: tdErrors / steps } };
      }
    }
  }

  saveState(): { episodes: number; saved: Saved } {
    return { episodes: this.#episodes, saved: this.q.save() };
  }

  loadState({ episodes, saved }: { episodes: number; saved: Saved }): void {
    this.#episodes = episodes;
    this.q.load(saved);
  }

  async startFrom({ policy }: { policy: unknown }): Promise<void> {
    this.q.load(policy as Saved);
  }

  savePolicy(): Saved {
    return this.q.save();
  }
}

function maxLegal(values: ArrayLike<number>, mask: Uint8Array): number {
  return Math.max(...legalActions(mask).map((action) => values[action]));
}
