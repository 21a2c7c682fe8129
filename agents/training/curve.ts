// The learning curve: clear rate and score against steps, as one SVG picture.
import { roundStep } from '../../evaluation/report/axis.js';
import { markup } from '../../evaluation/report/html.js';
import type { Metrics } from './training.js';

const WIDTH = 720;
const LEFT = 70;
const RIGHT = WIDTH - 30;
const PANEL_HEIGHT = 150;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
const percent = new Intl.NumberFormat('en', { style: 'percent' });

interface Panel {
  title: string;
  metric: 'clearRate' | 'meanScore';
  top: number;
  color: string;
  labels: Intl.NumberFormat;
  /** The axis reaches these values, whatever the data. */
  shows: number[];
}

const PANELS: Panel[] = [
  { title: 'Clear rate', metric: 'clearRate', top: 72, color: '#2563eb', labels: percent, shows: [0, 1] },
  { title: 'Mean score', metric: 'meanScore', top: 286, color: '#d97706', labels: compact, shows: [0, 1] },
];

export function drawLearningCurve(title: string, history: readonly Metrics[]): string {
  const safeTitle = markup`${title.replace(/\p{Cc}/gu, '')}`.markup;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} 490" width="${WIDTH}" height="490"`,
    ' font-family="system-ui, sans-serif" font-size="12" fill="#374151">',
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="${LEFT}" y="30" font-size="16" font-weight="600">${safeTitle}</text>`,
    ...PANELS.flatMap((panel) => drawPanel(panel, history)),
    `<text x="${(LEFT + RIGHT) / 2}" y="478" text-anchor="middle">Training steps</text>`,
    '</svg>\n',
  ].join('\n');
}

function drawPanel(
  { title, metric, top, color, labels, shows }: Panel,
  history: readonly Metrics[],
): string[] {
  const points = history.flatMap(({ steps, [metric]: value }) => (value === null ? [] : [{ steps, value }]));
  const values = [...shows, ...points.map(({ value }) => value)];
  const ticks = roundTicks(
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
  );
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const lastStep = Math.max(5, history.at(-1)?.steps ?? 0);
  const bottom = top + PANEL_HEIGHT;
  const x = (steps: number): string => (LEFT + ((RIGHT - LEFT) * steps) / lastStep).toFixed(1);
  const y = (value: number): string => (bottom - (PANEL_HEIGHT * (value - low)) / (high - low)).toFixed(1);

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
    `<polyline fill="none" stroke="${color}" stroke-width="2" stroke-linejoin="round"`,
    ` points="${points.map(({ steps, value }) => `${x(steps)},${y(value)}`).join(' ')}"/>`,
  ];
}

/** About six evenly spaced round numbers that span the range. */
function roundTicks(low: number, high: number): number[] {
  const gap = roundStep((high - low) / 6);
  const first = Math.floor(low / gap);
  return Array.from({ length: Math.ceil(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}
