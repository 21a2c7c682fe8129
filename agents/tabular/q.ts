import { z } from 'zod';
import { PacmanGymError } from '../../env/errors.js';
import { ACTION_SPACE } from '../../env/spaces.js';
import { validate } from '../../env/validate.js';
import type { Turn } from '../agent.js';
import type { Algorithm } from '../training/learner.js';
import { greedyPolicy, type QFunction, QLearner, readSettings } from './q-learner.js';

const DEFAULTS = { discount: 0.99, learningRate: 0.2, epsilon: 0.3, anneal: true };

const UNSEEN: readonly number[] = new Array<number>(ACTION_SPACE.n).fill(0);

const savedSchema = z.object({
  rows: z.array(z.tuple([z.int(), z.array(z.number()).length(ACTION_SPACE.n)])),
});
type Saved = z.output<typeof savedSchema>;

/** A row of action values for each state that has been met. */
class QTable implements QFunction<number, Saved> {
  #rows = new Map<number, number[]>();

  perceive({ observation }: Turn): number {
    return Number(observation);
  }

  values(state: number): readonly number[] {
    return this.#rows.get(state) ?? UNSEEN;
  }

  nudge(state: number, action: number, step: number): void {
    const row = this.#rows.get(state) ?? [...UNSEEN];
    row[action] += step;
    this.#rows.set(state, row);
  }

  save(): Saved {
    return { rows: structuredClone([...this.#rows]) };
  }

  load({ rows }: Saved): void {
    this.#rows = new Map(structuredClone(rows));
  }
}

/** Tabular Q-learning on the `discrete` observation. */
export const qLearning: Algorithm = {
  createLearner(task) {
    const envOptions = { observation: 'discrete' as const, ...task.envOptions };
    const learner = new QLearner({ ...task, envOptions }, new QTable(), readSettings(task, DEFAULTS));
    if (learner.observationSpace.type === 'discrete') return learner;
    throw new PacmanGymError(
      'Tabular Q reads only the "discrete" observation. Leave the observation out, or choose another algorithm.',
    );
  },
  readPolicy(saved) {
    const table = new QTable();
    table.load(validate(savedSchema, saved, 'Q table field'));
    return greedyPolicy(table);
  },
};
