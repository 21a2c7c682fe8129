import Table from 'cli-table3';
import { PacmanGymError } from '../env/core/errors.js';

/** What `--json` puts on stdout. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Colour goes only to a terminal, and follows NO_COLOR. */
export function useColor(): boolean {
  return process.stdout.isTTY === true && process.stdout.hasColors(16);
}

/** A name from a user's file must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '?');

/** A line on a terminal's stderr that the next one replaces. Give '' to clear it. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

/** What cli-table3 calls the parts of its frame. */
const FRAME = [
  ...['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right'],
  ...['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'],
];

/** A table with no frame. The first `textColumns` columns are aligned left, and the others right. */
export function formatTable(head: string[], rows: string[][], textColumns = 1): string {
  const table = new Table({
    head,
    chars: { ...Object.fromEntries(FRAME.map((part) => [part, ''])), middle: '  ' },
    colAligns: head.map((_, column) => (column < textColumns ? 'left' : 'right')),
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  table.push(...rows.map((row) => row.map(printable)));
  return table.toString().replace(/ +$/gm, '');
}

/** Ends the process with a short message for a user's mistake. Any other error is a bug, and keeps its stack. */
export function exitOnMistake(error: unknown): never {
  const isFileError = error instanceof Error && 'syscall' in error;
  if (!(error instanceof PacmanGymError || isFileError)) throw error;
  console.error(`error: ${error.message}`);
  process.exit(1);
}
