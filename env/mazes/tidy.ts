import { MAX_MAZE_SIDE } from '../engine/maze.js';
import { checkSize } from './checks.js';
import { isKnownMark, isWall, type Legend } from './legends.js';

/** No tidying brings a longer row within the size limit. */
const LONGEST_ROW = 2 * MAX_MAZE_SIDE;

/** The drawing in a text file, without what an editor or a person left around it. */
export interface Drawing {
  /** One string for each mark. A row may be shorter than `width`: the rest of it is blank. */
  readonly rows: readonly (readonly string[])[];
  readonly width: number;
  /** How many lines and columns of the file come before the drawing. */
  readonly top: number;
  readonly left: number;
}

/** The range of lines that is the drawing: no blank lines around it, no title and no caption. */
export function findDrawing(lines: readonly string[], legend: Legend): { top: number; end: number } {
  let top = 0;
  let end = lines.length;
  while (top < end && isAside(lines, top, 1, legend)) top++;
  while (top < end && isAside(lines, end - 1, -1, legend)) end--;
  return { top, end };
}

/** Drops the indentation that all rows share, trailing blanks, and stray wall marks at the ends of rows. */
export function tidyRows(lines: readonly string[], top: number, legend: Legend): Drawing {
  const trimmed = lines.map((line) => line.trimEnd().replace(/\u00A0/g, ' '));
  const left = trimmed.reduce(
    (least, line) => (line === '' ? least : Math.min(least, line.length - line.trimStart().length)),
    Infinity,
  );
  const longest = trimmed.reduce((most, line) => Math.max(most, line.length - left), 0);
  if (longest > LONGEST_ROW || lines.length > MAX_MAZE_SIDE) checkSize(longest, lines.length);
  const rows = trimmed.map((line) => Array.from(line.slice(left)));
  const width = widthOf(rows, legend);
  checkSize(width, rows.length);
  return { rows, width, top, left };
}

/** Whether an outer line is blank or words. `inwards` is the step from it towards the drawing. */
function isAside(lines: readonly string[], index: number, inwards: number, legend: Legend): boolean {
  const line = lines[index].trim().slice(0, LONGEST_ROW);
  if (line === '') return true;
  const isUnknown = (mark: string): boolean => !isKnownMark(legend, mark);
  const words = line.match(/\p{L}{3,}/gu) ?? [];
  if (words.some((word) => Array.from(word).filter(isUnknown).length >= 2)) return true;

  const marks = Array.from(line.replace(/\s/g, ''));
  if (marks.filter(isUnknown).length * 3 >= marks.length) return true;

  // "No. 1" or "# 2" could be a row of the maze, but not outside its closed border.
  let next = index + inwards;
  while (lines[next]?.trim() === '') next += inwards;
  const border = Array.from(lines[next]?.trim().slice(0, LONGEST_ROW) ?? '');
  const isClosed = border.length > 2 && border.every((mark) => isWall(legend, mark));
  const walls = marks.filter((mark) => isWall(legend, mark)).length;
  const isUnlikeRow = walls === 0 || (walls < marks.length && line.length < border.length);
  const holdsPacman = (): boolean =>
    line.includes(legend.pacman) && !lines.some((other, at) => at !== index && other.includes(legend.pacman));
  return isClosed && isUnlikeRow && !holdsPacman();
}

/** The longest row, unless a few rows overshoot the usual right-hand border by one wall mark. */
function widthOf(rows: readonly (readonly string[])[], legend: Legend): number {
  const bordersAt = new Map<number, number>();
  for (const row of rows) {
    if (isWall(legend, row.at(-1))) bordersAt.set(row.length, (bordersAt.get(row.length) ?? 0) + 1);
  }
  const endsInStray = (row: readonly string[], width: number): boolean =>
    isWall(legend, row.at(-1)) &&
    row.slice(width, -1).every((mark) => mark === ' ') &&
    // The row was already closed, or it is a tunnel. Otherwise the mark is a bulge in the border.
    (isWall(legend, row[width - 1]) || !isWall(legend, row[0]));

  for (const [width, count] of [...bordersAt].sort(([a], [b]) => a - b)) {
    const longer = rows.filter((row) => row.length > width);
    // A tunnel row's trailing blanks are gone, so one border row may be all that is left to outvote a stray.
    const isOutvoted = longer.length < count || (longer.length === 1 && rows.length > 2);
    if (isOutvoted && longer.every((row) => endsInStray(row, width))) return width;
  }
  return Math.max(...rows.map((row) => row.length));
}
