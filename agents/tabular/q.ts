import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { CannotNumberStates } from '../../env/observations/discrete.js';
import { PACMAN } from '../../env/observations/encoder.js';
import { Setup } from '../../env/config/setup.js';
import { record, validate } from '../../env/core/validate.js';
import { ACTIONS } from '../actions.js';
import type { Turn } from '../agent.js';
import type { Algorithm } from '../training/learner.js';
import { greedyPolicy, type QFunction, QLearner, readSettings, settingsWith } from './q-learner.js';

const SETTINGS = {
  ...settingsWith({ discount: 0.99, learningRate: 0.5, epsilon: 0.1, anneal: true }),
  /** The value of an action that was never tried. One near the best return makes it try everything. */
  initialValue: z.number().default(0),
};

const savedSchema = z.object({
  initialValue: z.number(),
  rows: z.array(z.tuple([z.int(), z.array(z.number()).length(ACTIONS)])),
});
type Saved = z.output<typeof savedSchema>;

/** A row of action values for each state that has been met. */
class QTable implements QFunction<number, Saved> {
  #rows = new Map<number, number[]>();

  constructor(private readonly initialValue: number) {}

  encode({ observation }: Turn): number {
    return Number(observation);
  }

  values(state: number): number[] {
    return this.#rows.get(state) ?? new Array<number>(ACTIONS).fill(this.initialValue);
  }

  update(state: number, action: number, step: number): void {
    const row = this.values(state);
    row[action] += step;
    this.#rows.set(state, row);
  }

  save(): Saved {
    return { initialValue: this.initialValue, rows: structuredClone([...this.#rows]) };
  }

  load({ rows }: Saved): void {
    this.#rows = new Map(structuredClone(rows));
  }
}

/** The observation's own refusal advises another observation, which a table cannot read. */
function checkTableFits(setup: Setup): void {
  try {
    setup.planObservation(PACMAN);
  } catch (error) {
    if (!(error instanceof CannotNumberStates)) throw error;
    throw new PacmanGymError(
      `Tabular Q cannot number the states of this ${setup.id} game: ${error.reason}. ` +
        'Use one maze with a few dots, in PacMan-Berkeley-v0 or PacMan-Tiny-v0. Or use linear-q, which plays any game.',
    );
  }
}

/** Tabular Q-learning on the `discrete` observation. */
export const qLearning: Algorithm = {
  createLearner(task) {
    const envOptions = { observation: 'discrete' as const, ...task.envOptions };
    const settings = readSettings(record(SETTINGS), task);
    checkTableFits(new Setup(task.envId, envOptions));
    const learner = new QLearner({ ...task, envOptions }, new QTable(settings.initialValue), settings);
    if (learner.observationSpace.type === 'discrete') return learner;
    throw new PacmanGymError(
      'Tabular Q reads only the "discrete" observation. Leave the observation out, or choose another algorithm.',
    );
  },
  readPolicy(saved) {
    const checked = validate(savedSchema, saved, 'Q table field');
    const table = new QTable(checked.initialValue);
    table.load(checked);
    return greedyPolicy(table);
  },
};
