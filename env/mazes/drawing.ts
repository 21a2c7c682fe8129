import { MAX_MAZE_SIDE } from '../engine/maze.js';
import { checkSize, type Locate } from './checks.js';
import { isKnownMark, isWall, type Legend } from './legends.js';

/** No normalizing brings a longer row within the size limit. */
const LONGEST_ROW = 2 * MAX_MAZE_SIDE;

/** The drawing in a text file, without what an editor or a person left around it. */
export interface Drawing {
  /** One string for each mark. A row may be shorter than `width`: the rest of it is blank. */
  readonly rows: readonly (readonly string[])[];
  readonly width: number;
  readonly locate: Locate;
  readonly warnings: readonly string[];
}

/** The marks of a row that was saved from a spreadsheet, a cell for each, or copied from code with its quotes. */
export function unwrapRow(line: string): string {
  if (line.length > 4 * MAX_MAZE_SIDE) return line;
  const cells = line.split(/[,;\t]/).map((cell) => cell.trim().replace(/^"(.?)"$/, '$1') || ' ');
  if (cells.length > 2 && cells.every((cell) => cell.length === 1)) return cells.join('');
  return line.replace(/^(\s*)(["'])([^"']*)\2,?\s*$/, '$1 $3');
}

/** The range of lines that is the drawing: no blank lines around it, no title and no caption. */
export function findDrawing(lines: readonly string[], legend: Legend): { top: number; end: number } {
  let top = 0;
  let end = lines.length;
  while (top < end && isTitleOrBlank(lines, top, 1, legend)) top++;
  while (top < end && isTitleOrBlank(lines, end - 1, -1, legend)) end--;
  return { top, end };
}

/**
 * Drops the indentation that all rows share, trailing blanks, stray wall marks at the ends of rows, and spacing:
 * a blank after every tile, or a blank line after every row. `top` lines of the file come before these.
 */
export function normalizeRows(lines: readonly string[], top: number, legend: Legend): Drawing {
  const trimmed = lines.map((line) => line.trimEnd().replace(/\u00A0/g, ' '));
  const left = trimmed.reduce(
    (least, line) => (line === '' ? least : Math.min(least, line.length - line.trimStart().length)),
    Infinity,
  );
  const longest = trimmed.reduce((most, line) => Math.max(most, line.length - left), 0);
  const yStride = trimmed.length >= 5 && trimmed.every((line, y) => y % 2 === 0 || line === '') ? 2 : 1;
  const drawn = everyNth(trimmed, yStride);
  if (longest > LONGEST_ROW || drawn.length > MAX_MAZE_SIDE) checkSize(longest, drawn.length);
  const marks = drawn.map((line) => Array.from(line.slice(left)));

  const hasSpacedBorder = (walls: number): boolean =>
    [drawn[0], drawn[drawn.length - 1]].every((line) =>
      Array.from(legend.walls).some((wall) => line.includes(`${wall} `.repeat(walls).trim())),
    );
  const unspacedRow = marks.findIndex((row) => row.some((mark, x) => x % 2 === 1 && mark !== ' '));
  const xStride = unspacedRow < 0 && hasSpacedBorder(3) ? 2 : 1;
  const rows = marks.map((row) => everyNth(row, xStride));
  const width = widthOf(rows, legend);
  checkSize(width, rows.length);
  const lineOf = (y: number): string => `line ${top + y * yStride + 1}`;
  const unevenSpacing =
    `The border has blanks between its tiles, but ${lineOf(unspacedRow)} is out of step with it, ` +
    'so every blank was read as floor. Remove the blanks that are not tiles.';
  return {
    rows,
    width,
    locate: ([x, y]) => `${lineOf(y)}, column ${left + x * xStride + 1}`,
    warnings: unspacedRow > 0 && hasSpacedBorder(4) ? [unevenSpacing] : [],
  };
}

const everyNth = <Item>(items: Item[], stride: number): Item[] =>
  items.filter((_, index) => index % stride === 0);

/** Whether an outer line is blank or words. `inwards` is the step from it towards the drawing. */
function isTitleOrBlank(lines: readonly string[], index: number, inwards: number, legend: Legend): boolean {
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
