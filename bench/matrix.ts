// `npm run bench -- --matrix`: every id with every observation, in yardsticks, so that no slow corner hides.
import { describeEnv, envIds } from 'pacman-gym';
import { median } from 'simple-statistics';
import type { Work } from './play.js';
import { stepRate, yardstickRate } from './works.js';

/** By id and column. A game that has no such observation, or no ghosts to make a team of, has no entry. */
export type Matrix = Record<string, Record<string, number>>;

const OBSERVATIONS = ['vector', 'features', 'grid', 'local', 'pixels', 'discrete'] as const;

export const COLUMNS: Record<string, Partial<Work> & { observation: { type: string } }> = {
  ...Object.fromEntries(OBSERVATIONS.map((type) => [type, { observation: { type } }])),
  extended: { observation: { type: 'features', extended: true } },
  'grid x4': { observation: { type: 'grid' }, frameStack: 4 },
  'local x4': { observation: { type: 'local' }, frameStack: 4 },
  'pixels x4': { observation: { type: 'pixels' }, frameStack: 4 },
  team: { observation: { type: 'features' }, team: true },
};

/** The yardstick runs before and after each id's row. `only` picks cells by names such as "PacMan-Kata-v0 grid". */
export function measureMatrix(rounds: number, seconds: number, only: RegExp): Matrix {
  const matrix: Matrix = {};
  for (const id of envIds()) {
    const { observations, agents } = describeEnv(id);
    const columns = Object.entries(COLUMNS).filter(
      ([name, { observation, team }]) =>
        only.test(`${id} ${name}`) && observations.includes(observation.type) && (!team || agents.length > 1),
    );
    if (columns.length === 0) continue;
    console.error(`Measuring ${id}`);
    let before = yardstickRate(seconds);
    const ratios = Array.from({ length: rounds }, () => {
      const rates = columns.map(([, work]) => stepRate({ id, ...work }, seconds));
      const yardstick = (before + (before = yardstickRate(seconds))) / 2;
      return rates.map((rate) => rate / yardstick);
    });
    matrix[id] = Object.fromEntries(
      columns.map(([name], column) => [name, median(ratios.map((row) => row[column]))]),
    );
  }
  return matrix;
}
