import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { h, watchSize } from './dom.js';

export const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
export const percent = new Intl.NumberFormat('en', { style: 'percent' });

export const COLORS = { yellow: '#ffe214', cyan: '#1ee4f0', pink: '#ffa0e1' };

interface ChartSettings {
  readonly title: string;
  readonly color: string;
  readonly format?: Intl.NumberFormat;
  /** The scale reaches from 0 to at least this. */
  readonly top?: number;
}

/** One line against steps. It takes its size from the style sheet. */
export class Chart {
  readonly element: HTMLElement;
  private readonly plot: uPlot;

  constructor({ title, color, format = compact, top = 1 }: ChartSettings, signal: AbortSignal) {
    const area = h('div', { className: 'chart-area', role: 'img', ariaLabel: `${title} against steps` });
    this.element = h('figure', { className: 'chart' }, h('figcaption', {}, title), area);
    const axis = (numbers: Intl.NumberFormat, size: number, space: number): uPlot.Axis => ({
      size,
      space,
      stroke: '#9aa3c7',
      font: '11px system-ui, sans-serif',
      grid: { stroke: '#232846', width: 1 },
      ticks: { show: false },
      values: (_, marks) => marks.map((mark) => numbers.format(mark)),
    });
    this.plot = new uPlot(
      {
        width: 300,
        height: 100,
        padding: [8, 14, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        scales: {
          x: { time: false, range: (_, __, last) => [0, Math.max(last ?? 0, 50)] },
          y: {
            range: (_, low, high) => uPlot.rangeNum(Math.min(low ?? 0, 0), Math.max(high ?? 0, top), 0, true),
          },
        },
        axes: [axis(compact, 24, 60), axis(format, 44, 24)],
        series: [{}, { stroke: color, fill: `${color}1c`, width: 2, points: { show: false } }],
      },
      [[], []],
      area,
    );
    watchSize(area, signal, ({ width, height }) => width > 0 && this.plot.setSize({ width, height }));
    signal.addEventListener('abort', () => this.plot.destroy());
  }

  show(steps: number[], values: (number | null)[]): void {
    this.plot.setData([steps, values]);
  }
}
