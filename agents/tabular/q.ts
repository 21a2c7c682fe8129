import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { CannotNumberStates } from '../../env/observations/discrete.js';
import { type ObservationPlan, PACMAN } from '../../env/observations/encoder.js';
import { Setup } from '../../env/config/setup.js';
import { record, validate } from '../../env/core/validate.js';
import { withPresets } from '../../evaluation/pool.js';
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
  /** How many states the game has. Files of version 1 do not say. */
  states: z.int().min(1).optional(),
  rows: z.array(z.tuple([z.int().min(0), z.array(z.number()).length(ACTIONS)])),
});
type Saved = z.output<typeof savedSchema>;

/** A row of action values for each state that has been met. */
class QTable implements QFunction<number, Saved> {
  #rows = new Map<number, number[]>();

  constructor(
    private readonly initialValue: number,
    private readonly states = Infinity,
    private readonly version1States = states,
  ) {}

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
    return { initialValue: this.initialValue, states: this.states, rows: structuredClone([...this.#rows]) };
  }

  /** A row of version 1 may stand for several of today's states, and each goes on from a copy of it. */
  load({ states: period = this.version1States, rows }: Saved): void {
    this.#rows = new Map();
    for (const [first, row] of rows) {
      for (let state = first; state < this.states; state += period) this.#rows.set(state, [...row]);
    }
  }
}

/** The observation's own refusal advises another observation, which a table cannot read. */
function planTable(setup: Setup): ObservationPlan {
  try {
    return setup.planObservation(PACMAN);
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
    const envOptions = { observation: withPresets(task.envId).observation ?? 'discrete', ...task.envOptions };
    const settings = readSettings(record(SETTINGS), task);
    const { space, version1Size } = planTable(new Setup(task.envId, envOptions));
    if (space.type !== 'discrete') {
      throw new PacmanGymError(
        'Tabular Q reads only the "discrete" observation, or a discrete one of your own. Choose that, or another algorithm.',
      );
    }
    const table = new QTable(settings.initialValue, space.n, version1Size);
    return new QLearner({ ...task, envOptions }, table, settings);
  },
  readPolicy(saved) {
    const checked = validate(savedSchema, saved, 'Q table field');
    const table = new QTable(checked.initialValue, checked.states);
    table.load(checked);
    return greedyPolicy(table);
  },
};
