import cliProgress from 'cli-progress';
import type { Metrics } from '../agents/training/training.js';

const PLAIN_LINE_SECONDS = 5;
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const percent = new Intl.NumberFormat('en', { style: 'percent' });

export interface ProgressDisplay {
  update(metrics: Metrics): void;
  /** Ends this run's display. The next update begins another. */
  stop(): void;
}

/** Shows training's progress on stderr: a bar in a terminal, and a plain line every few seconds elsewhere. */
export function showProgress(stream: NodeJS.WriteStream = process.stderr): ProgressDisplay {
  return stream.isTTY ? showBar(stream) : showLines(stream);
}

function showBar(stream: NodeJS.WriteStream): ProgressDisplay {
  const bar = new cliProgress.SingleBar(
    // With `linewrap` the library cuts long lines itself, and leaves the terminal's settings alone.
    { stream, format: '{bar} {status}', barsize: 10, linewrap: true },
    cliProgress.Presets.shades_classic,
  );
  return {
    update(metrics) {
      const payload = { status: describe(metrics) };
      if (bar.isActive) bar.update(metrics.progress, payload);
      else bar.start(1, metrics.progress, payload);
    },
    stop: () => bar.stop(),
  };
}

function showLines(stream: NodeJS.WriteStream): ProgressDisplay {
  let shownAt: number | undefined;
  return {
    update(metrics) {
      shownAt ??= metrics.seconds;
      if (metrics.progress < 1 && metrics.seconds < shownAt + PLAIN_LINE_SECONDS) return;
      shownAt = metrics.seconds;
      stream.write(`${describe(metrics)}\n`);
    },
    stop: () => (shownAt = undefined),
  };
}

/** Such as "42%  2.1M steps  84k steps/s  clears 93%, 91% held out  0:35 left". */
function describe({ progress, steps, stepsPerSecond, clearRate, heldOut, seconds }: Metrics): string {
  return [
    `${Math.floor(progress * 100)}%`.padStart(4),
    `${compact.format(steps)} steps`,
    `${compact.format(stepsPerSecond)} steps/s`,
    `clears ${clearRate === null ? '-' : percent.format(clearRate)}${heldOut ? `, ${percent.format(heldOut.clearRate)} held out` : ''}`,
    `${progress > 0 ? formatClock((seconds * (1 - progress)) / progress) : '-'} left`,
  ].join('  ');
}

function formatClock(time: number): string {
  const total = Math.ceil(time);
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  const pad = (part: number): string => String(part).padStart(2, '0');
  return hours > 0 ? `${hours}:${pad(minutes)}:${pad(seconds)}` : `${minutes}:${pad(seconds)}`;
}
