import { mean, quantileSorted } from 'simple-statistics';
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
export function interquartileMean(sorted: readonly number[]): number {
  const cut = Math.floor(sorted.length / 4);
  return mean(sorted.slice(cut, sorted.length - cut));
}

/** The chance that a random `first` beats a random `second`, a tie counting half: Mann and Whitney's U over n m. */
export function probabilityOfImprovement(first: readonly number[], second: readonly number[]): number {
  const rivals = Float64Array.from(second).sort();
  let beaten = 0;
  let beatenOrTied = 0;
  let wins = 0;
  for (const value of Float64Array.from(first).sort()) {
    while (rivals[beaten] < value) beaten++;
    while (rivals[beatenOrTied] <= value) beatenOrTied++;
    wins += (beaten + beatenOrTied) / 2;
  }
  return wins / (first.length * second.length);
}

/**
 * Percentile bootstrap intervals, one for each of `statistics`. A resample keeps the order of `sample`, so a
 * sorted sample needs no more sorting. The draws have a fixed seed: the same numbers give the same interval.
 */
export function bootstrap<Item>(
  sample: readonly Item[],
  statistics: readonly ((resample: Item[]) => number)[],
): Interval[] {
  const random = createRandom('bootstrap');
  const estimates = statistics.map((): number[] => []);
  const timesDrawn = new Int32Array(sample.length);
  const resample = [...sample];
  for (let round = 0; round < RESAMPLES; round++) {
    timesDrawn.fill(0);
    for (let draw = 0; draw < sample.length; draw++) timesDrawn[Math.floor(random() * sample.length)]++;
    for (let from = 0, to = 0; from < sample.length; from++) {
      for (let copy = 0; copy < timesDrawn[from]; copy++) resample[to++] = sample[from];
    }
    statistics.forEach((statistic, index) => estimates[index].push(statistic(resample)));
  }
  return estimates
    .map(ascending)
    .map((sorted) => [quantileSorted(sorted, 0.025), quantileSorted(sorted, 0.975)]);
}
