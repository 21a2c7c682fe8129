import Table from 'cli-table3';
import { PacmanGymError } from '../env/errors.js';

/** What `--json` puts on stdout. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** A table with no frame. The first `textColumns` columns are aligned left, and the others right. */
export function formatTable(head: string[], rows: (string | number)[][], textColumns = 1): string {
  const lines = [
    'top',
    'top-mid',
    'top-left',
    'top-right',
    'bottom',
    'bottom-mid',
    'bottom-left',
    'bottom-right',
  ];
  lines.push('left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid');
  const table = new Table({
    head,
    chars: { ...Object.fromEntries(lines.map((line) => [line, ''])), middle: '  ' },
    colAligns: head.map((_, column) => (column < textColumns ? 'left' : 'right')),
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  table.push(...rows);
  return table.toString().replace(/ +$/gm, '');
}

/** Ends the process with a short message for a user's mistake. Any other error is a bug, and keeps its stack. */
export function exitOnMistake(error: unknown): never {
  const isFileError = error instanceof Error && 'syscall' in error;
  if (!(error instanceof PacmanGymError || isFileError)) throw error;
  console.error(`error: ${error.message}`);
  process.exit(1);
}
