import { quantileSorted } from 'simple-statistics';
import { createRandom } from '../env/core/seed.js';

/** The ends of a 95% confidence interval. */
export type Interval = [low: number, high: number];

/** The 97.5th percentile of the standard normal distribution. */
const Z = 1.959963984540054;

/** Enough to place each end of an interval within about 2% of its width. */
const RESAMPLES = 2000;

export const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

/** Wilson's score interval for a rate. Unlike the usual normal one, it is still honest at 0% and 100%. */
export function wilsonInterval(successes: number, trials: number): Interval {
  const centre = (successes + Z ** 2 / 2) / (trials + Z ** 2);
  const radius =
    (Z / (trials + Z ** 2)) * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  return [successes === 0 ? 0 : centre - radius, successes === trials ? 1 : centre + radius];
}

/** The mean of the middle half, with a quarter (rounded down) cut from each end. */
export function interquartileMeanSorted(sorted: ArrayLike<number>): number {
  const cut = Math.floor(sorted.length / 4);
  let sum = 0;
  for (let index = cut; index < sorted.length - cut; index++) sum += sorted[index];
  return sum / (sorted.length - 2 * cut);
}

export const interquartileMean = (values: readonly number[]): number =>
  interquartileMeanSorted(new Float64Array(values).sort());

/** The chance that a random `first` beats a random `second`, a tie counting half: Mann and Whitney's U over n m. */
export function probabilityOfImprovement(first: readonly number[], second: readonly number[]): number {
  const rivals = new Float64Array(second).sort();
  let beaten = 0;
  let beatenOrTied = 0;
  let wins = 0;
  for (const value of new Float64Array(first).sort()) {
    while (rivals[beaten] < value) beaten++;
    while (rivals[beatenOrTied] <= value) beatenOrTied++;
    wins += (beaten + beatenOrTied) / 2;
  }
  return wins / (first.length * second.length);
}

/** What one entrant did: a row for each of its training runs, and a column for each episode. */
export type Matrix<Item> = readonly (readonly Item[])[];

/**
 * Percentile intervals by a stratified bootstrap, one for each of `statistics`, which get a flat resample of each entrant.
 * Episodes are drawn once for all entrants of one size, unless they are not paired, and each one's runs are drawn apart.
 * A run is drawn whole: drawing a run for each episode would average the luck of training away.
 * The draws have a fixed seed, so the same numbers give the same interval.
 */
export function bootstrap<Item>(
  entrants: readonly Matrix<Item>[],
  statistics: readonly ((...resamples: Item[][]) => number)[],
  { isPaired = true } = {},
): Interval[] {
  const random = createRandom('bootstrap');
  const estimates = statistics.map((): number[] => []);
  const resamples = entrants.map((runs) => runs.flat());
  const episodeCounts = [...new Set(entrants.map(([run]) => run.length))];
  for (let round = 0; round < RESAMPLES; round++) {
    const drawn = new Map(episodeCounts.map((count) => [count, drawIndices(count, random)]));
    entrants.forEach((runs, entrant) => {
      const { length } = runs[0];
      const episodes = isPaired ? (drawn.get(length) as Int32Array) : drawIndices(length, random);
      const resample = resamples[entrant];
      let to = 0;
      for (const run of drawIndices(runs.length, random)) {
        for (let k = 0; k < episodes.length; k++) resample[to++] = runs[run][episodes[k]];
      }
    });
    statistics.forEach((statistic, index) => estimates[index].push(statistic(...resamples)));
  }
  return estimates
    .map(ascending)
    .map((sorted) => [quantileSorted(sorted, 0.025), quantileSorted(sorted, 0.975)]);
}

/** `count` indices below `count`, with replacement and in ascending order. */
function drawIndices(count: number, random: () => number): Int32Array {
  const indices = new Int32Array(count);
  if (count === 1) return indices;
  const timesDrawn = new Int32Array(count);
  for (let draw = 0; draw < count; draw++) timesDrawn[Math.floor(random() * count)]++;
  for (let index = 0, to = 0; index < count; index++) {
    for (let copy = 0; copy < timesDrawn[index]; copy++) indices[to++] = index;
  }
  return indices;
}
