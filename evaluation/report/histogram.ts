import { points } from '../tables.js';
import type { Results } from '../index.js';
import { roundStep } from './axis.js';
import { type Html, markup } from './html.js';

const WIDTH = 960;
const MARGIN = 30;
const BARS_HEIGHT = 80;
const MIN_BINS = 20;
const MAX_BINS = 60;
const MAX_TICKS = 10;

/** Every agent's histogram has the same bins, so that they can be compared by eye. */
export interface Bins {
  start: number;
  width: number;
  count: number;
}

export function binsFor(all: readonly Results[]): Bins {
  const low = Math.min(...all.map(({ score }) => score.min));
  const high = Math.max(...all.map(({ score }) => score.max));
  const width = roundStep(Math.max((high - low) / MAX_BINS, 1));
  const [first, last] = [Math.floor(low / width), Math.floor(high / width)];
  const padding = Math.max(Math.ceil((MIN_BINS - (last - first + 1)) / 2), 0);
  return { start: (first - padding) * width, width, count: last - first + 1 + 2 * padding };
}

/** An agent's scores, with the cleared games at the foot of each bar, a line at the mean, and a dot at each run's mean. */
export function histogram({ name, episodes, score, runs = [] }: Results, bins: Bins): Html {
  const counts = Array.from({ length: bins.count }, () => ({ games: 0, cleared: 0 }));
  for (const episode of episodes) {
    const count = counts[Math.floor((episode.score - bins.start) / bins.width)];
    count.games++;
    if (episode.cleared) count.cleared++;
  }
  const barWidth = (WIDTH - 2 * MARGIN) / bins.count;
  const xOf = (value: number): number => MARGIN + ((value - bins.start) / bins.width) * barWidth;
  const unit = BARS_HEIGHT / Math.max(...counts.map(({ games }) => games));

  const bars = counts.map(({ games, cleared }, bin) => {
    const from = bins.start + bin * bins.width;
    const bar = (kind: string, height: number): Html =>
      markup`<rect class="${kind}" x="${xOf(from)}" y="${BARS_HEIGHT - height}" width="${barWidth - 1}" height="${height}"/>`;
    const label = `${points(from)} to under ${points(from + bins.width)}: ${games} games, ${cleared} cleared`;
    return (
      games > 0 &&
      markup`<g><title>${label}</title>${bar('failed', games * unit)}${bar('cleared', cleared * unit)}</g>`
    );
  });
  const ticks = ticksOf(bins).map(
    (value) => markup`<text x="${xOf(value)}" y="${BARS_HEIGHT + 16}">${points(value)}</text>`,
  );

  return markup`<figure class="histogram">
    <figcaption><b>${name}</b> mean ${points(score.mean)}, from ${points(score.min)} to ${points(score.max)}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${BARS_HEIGHT + 22}" role="img" aria-label="Scores of ${name}">
      ${bars}${ticks}
      <path class="axis" d="M${MARGIN} ${BARS_HEIGHT}H${WIDTH - MARGIN}"/>
      <path class="mean" d="M${xOf(score.mean)} 0V${BARS_HEIGHT}"/>
      ${runs.map((run) => markup`<circle class="run" cx="${xOf(run.meanScore)}" cy="${BARS_HEIGHT}" r="3.5"><title>${run.name}: mean ${points(run.meanScore)}</title></circle>`)}
    </svg>
  </figure>`;
}

function ticksOf({ start, width, count }: Bins): number[] {
  const step = roundStep((width * count) / MAX_TICKS);
  const ticks: number[] = [];
  for (let value = Math.ceil(start / step) * step; value <= start + width * count; value += step)
    ticks.push(value);
  return ticks;
}
