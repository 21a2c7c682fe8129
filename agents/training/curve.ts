// The learning curve: clear rate and score against steps, in training and held out, as one SVG picture.
import { mean } from 'simple-statistics';
import { roundStep } from '../../evaluation/report/axis.js';
import { markup } from '../../evaluation/report/html.js';
import type { Metrics } from './training.js';

const WIDTH = 720;
const HEIGHT = 510;
const LEFT = 70;
const RIGHT = WIDTH - 30;
const PANEL_HEIGHT = 150;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
const percent = new Intl.NumberFormat('en', { style: 'percent' });

const PANELS = [
  { title: 'Clear rate', metric: 'clearRate', top: 92, labels: percent },
  { title: 'Mean score', metric: 'meanScore', top: 306, labels: compact },
] as const;
type Panel = (typeof PANELS)[number];

const SERIES = [
  { label: 'Training', color: '#2563eb', hasDots: false, pick: (line: Metrics) => line },
  { label: 'Held out', color: '#d97706', hasDots: true, pick: (line: Metrics) => line.heldOut },
] as const;

type History = readonly Metrics[];

interface Point {
  steps: number;
  value: number;
}

/** The runs' mean at a step, with the lowest and the highest. */
interface Spread extends Point {
  low: number;
  high: number;
}

/** Several runs are drawn as their mean, in a band from the lowest to the highest. */
export function drawLearningCurve(title: string, runs: readonly History[]): string {
  const safeTitle = markup`${title.replace(/\p{Cc}/gu, '')}`.markup;
  const shown = SERIES.filter(({ pick }) => runs.some((history) => history.some(pick)));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" height="${HEIGHT}"`,
    ' font-family="system-ui, sans-serif" font-size="12" fill="#374151">',
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="${LEFT}" y="30" font-size="16" font-weight="600">${safeTitle}</text>`,
    ...shown.map(
      ({ label, color }, index) =>
        `<path d="M${LEFT + 100 * index} 50h20" stroke="${color}" stroke-width="2"/>` +
        `<text x="${LEFT + 100 * index + 26}" y="54">${label}</text>`,
    ),
    ...(runs.length > 1
      ? [`<text x="${RIGHT}" y="54" text-anchor="end">Lines: the mean. Bands: lowest to highest seed.</text>`]
      : []),
    ...PANELS.flatMap((panel) => drawPanel(panel, runs)),
    `<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 12}" text-anchor="middle">Training steps</text>`,
    '</svg>\n',
  ].join('\n');
}

function drawPanel({ title, metric, top, labels }: Panel, runs: readonly History[]): string[] {
  const lines = SERIES.map((series) => {
    const pointsOf = (history: History): Point[] =>
      history.flatMap((line) => {
        const value = series.pick(line)?.[metric] ?? null;
        return value === null ? [] : [{ steps: line.steps, value }];
      });
    return { ...series, points: spreadOf(runs.map(pointsOf)) };
  });
  const all = lines.flatMap(({ points }) => points);
  const ticks = roundTicks(
    all.reduce((least, { low }) => Math.min(least, low), 0),
    all.reduce((most, { high }) => Math.max(most, high), 1),
  );
  const [least, most] = [ticks[0], ticks[ticks.length - 1]];
  const lastStep = Math.max(5, ...runs.map((history) => history.at(-1)?.steps ?? 0));
  const bottom = top + PANEL_HEIGHT;
  const x = (steps: number): string => (LEFT + ((RIGHT - LEFT) * steps) / lastStep).toFixed(1);
  const y = (value: number): string =>
    (bottom - (PANEL_HEIGHT * (value - least)) / (most - least)).toFixed(1);
  const trace = (points: Spread[], edge: 'value' | 'low' | 'high'): string =>
    points.map((point) => `${x(point.steps)},${y(point[edge])}`).join(' ');

  return [
    `<text x="${LEFT}" y="${top - 12}" font-weight="600">${title}</text>`,
    ...ticks.map(
      (tick) =>
        `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#e5e7eb"/>` +
        `<text x="${LEFT - 8}" y="${y(tick)}" dy="4" text-anchor="end">${labels.format(tick)}</text>`,
    ),
    ...roundTicks(0, lastStep)
      .filter((tick) => tick <= lastStep)
      .map(
        (tick) =>
          `<text x="${x(tick)}" y="${bottom + 18}" text-anchor="middle">${compact.format(tick)}</text>`,
      ),
    ...(runs.length > 1 ? lines : []).map(
      ({ color, points }) =>
        `<polygon fill="${color}" opacity="0.2" points="${trace(points, 'low')} ${trace(points.toReversed(), 'high')}"/>`,
    ),
    ...lines.flatMap(({ color, hasDots, points }) => [
      `<polyline fill="none" stroke="${color}" stroke-width="2" stroke-linejoin="round" points="${trace(points, 'value')}"/>`,
      ...(hasDots ? points : []).map(
        ({ steps, value }) => `<circle cx="${x(steps)}" cy="${y(value)}" r="2.5" fill="${color}"/>`,
      ),
    ]),
  ];
}

/** Runs log at different steps. They are compared at the first run's, over the range that all of them cover. */
function spreadOf(runs: readonly Point[][]): Spread[] {
  if (runs.length === 0 || runs.some((points) => points.length === 0)) return [];
  const first = Math.max(...runs.map((points) => points[0].steps));
  const last = Math.min(...runs.map((points) => points[points.length - 1].steps));
  const shared = [...new Set([first, ...runs[0].map(({ steps }) => steps), last])]
    .filter((steps) => steps >= first && steps <= last)
    .sort((a, b) => a - b);
  const columns = runs.map((points) => interpolate(points, shared));
  return shared.map((steps, index) => {
    const values = columns.map((column) => column[index]);
    return { steps, value: mean(values), low: Math.min(...values), high: Math.max(...values) };
  });
}

/** The values on the line through `points`, at rising steps within their range. */
function interpolate(points: readonly Point[], steps: readonly number[]): number[] {
  let next = 0;
  return steps.map((at) => {
    while (points[next].steps < at) next++;
    const [before, after] = [points[next - 1], points[next]];
    if (after.steps === at) return after.value;
    return before.value + ((after.value - before.value) * (at - before.steps)) / (after.steps - before.steps);
  });
}

/** About six evenly spaced round numbers that span the range. */
function roundTicks(low: number, high: number): number[] {
  const gap = roundStep((high - low) / 6);
  const first = Math.floor(low / gap);
  return Array.from({ length: Math.ceil(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}
