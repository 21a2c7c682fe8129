import { setTimeout as sleep } from 'node:timers/promises';
import { renderAnsiBoard, statusOf } from '../env/render/ansi.js';
import type { Scene } from '../env/render/scene.js';
import { useColor } from './output.js';

const OPEN_SCREEN = '\x1b[?1049h\x1b[?25l';
const CLOSE_SCREEN = '\x1b[?25h\x1b[?1049l';
const HOME = '\x1b[H';
const CLEAR_TO_LINE_END = '\x1b[K';
const CLEAR_BELOW = '\x1b[J';
const CTRL_C = '\x03';
const ESCAPE = '\x1b';
/** The status and the keys. */
const FOOTER_ROWS = 2;
/** How often a wait looks for keys. */
const POLL_MS = 25;

/** Shows scenes one after another on the terminal's second screen, so that the user's own is left as it was. */
export class TerminalPlayer {
  wasStopped = false;
  private isPaused = false;
  private shownAt = 0;
  private scene?: Scene;

  constructor(private stepsPerSecond: number) {
    process.stdout.on('resize', this.draw).write(OPEN_SCREEN);
    process.on('SIGINT', this.stop).on('SIGTERM', this.stop).on('exit', this.close);
    if (process.stdin.isTTY) process.stdin.setRawMode(true).setEncoding('utf8').on('data', this.onKeys);
  }

  /** Waits until the scene is due, and shows it. Time that the agent spent thinking counts towards the wait. */
  async show(scene: Scene): Promise<void> {
    const timeLeft = (): number =>
      this.isPaused ? POLL_MS : this.shownAt + 1000 / this.stepsPerSecond - performance.now();
    do await sleep(Math.max(0, Math.min(POLL_MS, timeLeft())));
    while (!this.wasStopped && timeLeft() > 0);
    this.shownAt = performance.now();
    this.scene = scene;
    this.draw();
  }

  readonly close = (): void => {
    if (process.stdin.isTTY) process.stdin.off('data', this.onKeys).setRawMode(false).pause();
    process.off('SIGINT', this.stop).off('SIGTERM', this.stop).off('exit', this.close);
    process.stdout.off('resize', this.draw).write(CLOSE_SCREEN);
  };

  private readonly stop = (): void => {
    this.wasStopped = true;
  };

  private readonly onKeys = (keys: string): void => {
    // An arrow key begins with an escape too.
    if (keys === ESCAPE) this.stop();
    for (const key of keys) {
      if (key === 'q' || key === CTRL_C) this.stop();
      else if (key === ' ') this.isPaused = !this.isPaused;
      else if (key === '+' || key === '=') this.stepsPerSecond *= 2;
      else if (key === '-') this.stepsPerSecond /= 2;
    }
    this.draw();
  };

  private readonly draw = (): void => {
    if (!this.scene) return;
    const keys = `space ${this.isPaused ? 'resume' : 'pause'}  +/- speed  q quit`;
    const footer = [statusOf(this.scene), keys].map((line) => line.slice(0, terminalRoom().columns));
    const frame = [fitToTerminal(this.scene), ...footer].join('\n');
    process.stdout.write(HOME + frame.replaceAll('\n', `${CLEAR_TO_LINE_END}\n`) + CLEAR_BELOW);
  };
}

/** The board, or as much of it around Pac-Man as the terminal holds. */
export function fitToTerminal(scene: Scene): string {
  return renderAnsiBoard(scene, useColor(), terminalRoom());
}

/** A pipe has no size, and gets room for any board but a huge one. The last column is spare, so no line wraps. */
function terminalRoom(): { columns: number; rows: number } {
  const { columns, rows } = process.stdout;
  return { columns: (columns || 300) - 1, rows: Math.max(1, (rows || 150) - FOOTER_ROWS) };
}
