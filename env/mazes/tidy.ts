import { isKnownMark, type Legend } from './legends.js';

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
  const rows = trimmed.map((line) => Array.from(line.slice(left)));
  return { rows, width: widthOf(rows, legend), top, left };
}

/** Whether an outer line is blank or words. `inwards` is the step from it towards the drawing. */
function isAside(lines: readonly string[], index: number, inwards: number, legend: Legend): boolean {
  const line = lines[index].trim();
  if (line === '') return true;
  const isUnknown = (mark: string): boolean => !isKnownMark(legend, mark);
  const words = line.match(/\p{L}{3,}/gu) ?? [];
  if (words.some((word) => Array.from(word).filter(isUnknown).length >= 2)) return true;

  const marks = Array.from(line.replace(/\s/g, ''));
  if (marks.filter(isUnknown).length * 3 >= marks.length) return true;

  // "1" or "---" could be a row of the maze, but not outside its closed border.
  let next = index + inwards;
  while (lines[next]?.trim() === '') next += inwards;
  const isWall = (mark: string): boolean => legend.walls.includes(mark);
  const isBorder = lines[next] !== undefined && Array.from(lines[next].trim()).every(isWall);
  const isPlayed = (mark: string): boolean => mark === legend.pacman || mark === '.';
  return isBorder && !marks.some(isWall) && !marks.some(isPlayed);
}

/** The longest row, unless a few rows overshoot the usual right-hand border with nothing but wall marks. */
function widthOf(rows: readonly (readonly string[])[], legend: Legend): number {
  const isWall = (mark: string | undefined): boolean => mark !== undefined && legend.walls.includes(mark);
  const bordersAt = new Map<number, number>();
  for (const row of rows) {
    if (isWall(row.at(-1))) bordersAt.set(row.length, (bordersAt.get(row.length) ?? 0) + 1);
  }
  const isStray = (row: readonly string[], width: number): boolean =>
    row.slice(width).every((mark) => mark === ' ' || isWall(mark)) &&
    // The row was already closed, or it is a tunnel. Otherwise the mark is a bulge in the border.
    (isWall(row[width - 1]) || !isWall(row[0]));

  const longest = rows.reduce((most, row) => Math.max(most, row.length), 0);
  for (const [width, count] of [...bordersAt].sort(([a], [b]) => a - b)) {
    const longer = rows.filter((row) => row.length > width);
    // A tunnel row's trailing blanks are gone, so one border row may be all that is left to outvote a stray.
    const isOutvoted = longer.length < count || (longer.length === 1 && rows.length > 2);
    if (isOutvoted && longer.every((row) => isStray(row, width))) return width;
  }
  return longest;
}
