import { Cell, type Maze } from '../engine/maze.js';
import { PacmanGymError, show, unknownName } from '../core/errors.js';
import { mazeFromCells } from './cells.js';
import { countCells } from './checks.js';
import { checkPlainText, decodeText, splitLines } from './decode.js';
import { parseJson } from './json.js';
import { mazeFromState } from './state-map.js';
import { detectTextFormat, readTextMaze } from './text.js';
import { unwrapRow } from './drawing.js';

export type MazeFormat = 'lay' | 'lvl' | 'jumanji' | 'kata' | 'cells';
export const MAZE_FORMATS: readonly MazeFormat[] = ['lay', 'lvl', 'jumanji', 'kata', 'cells'];

export interface ParsedMaze extends Maze {
  readonly format: MazeFormat;
  readonly dots: number;
  readonly powerPellets: number;
}

/** Room for the largest maze as indented JSON. Anything longer is refused before it is looked at. */
const MAX_MAZE_SOURCE_LENGTH = 64 * 2 ** 20;

/** Reads a maze from its text, or from the bytes of its file. The format is detected unless it is named. */
export function parseMaze(source: string | Uint8Array, format?: MazeFormat): ParsedMaze {
  if (typeof source !== 'string' && !ArrayBuffer.isView(source)) {
    throw new PacmanGymError(`A maze is text or the bytes of a file, not ${show(source)}.`);
  }
  if (format !== undefined && !MAZE_FORMATS.includes(format)) {
    throw unknownName('maze format', format, MAZE_FORMATS);
  }
  checkSourceLength(source.length);
  const text = (typeof source === 'string' ? source : decodeText(source)).replace(/^\uFEFF+/, '');
  checkPlainText(text);
  const lines = splitLines(text.normalize());
  const jsonStart = findJson(lines);
  if (format === 'kata' || format === 'cells' || (format === undefined && jsonStart >= 0)) {
    // A title and a Markdown fence become blank lines, so that an error's line number is the file's.
    const data = parseJson(
      lines.map((line, index) => (index < jsonStart || line.startsWith('```') ? '' : line)).join('\n'),
    );
    format ??= detectJsonFormat(data);
    return withCounts(format === 'kata' ? mazeFromState(data) : mazeFromCells(data), format);
  }
  const rows = lines.map(unwrapRow);
  format ??= detectTextFormat(rows);
  return withCounts(readTextMaze(rows, format), format);
}

export function checkSourceLength(length: number): void {
  if (length > MAX_MAZE_SOURCE_LENGTH) {
    throw new PacmanGymError(
      `The maze's text is past the size limit of ${MAX_MAZE_SOURCE_LENGTH / 2 ** 20} MB. Is it the right file?`,
    );
  }
}

/** The line on which JSON begins, or -1 in a drawing, whose title may have brackets too. */
function findJson(lines: readonly string[]): number {
  const object = lines.findIndex((line) => /^\s*\{\s*("|$)/.test(line));
  if (object >= 0 || lines.some((line) => /[%#X]{2}/.test(line))) return object;
  return lines.findIndex((line) => /^\s*[{[]/.test(line));
}

function detectJsonFormat(data: unknown): 'kata' | 'cells' {
  const has = (field: string): boolean => Object.hasOwn(Object(data), field);
  if (has('map') || has('pacman')) return 'kata';
  if (has('board') || has('start') || has('width')) return 'cells';
  throw new PacmanGymError(
    'The JSON is not a maze. A kata state is { "map": [width, height, rows], "pacman": [x, y, direction] }, ' +
      'and a cells board has "width", "height" and "start".',
  );
}

function withCounts(maze: Maze, format: MazeFormat): ParsedMaze {
  const dots = countCells(maze.cells, Cell.Dot);
  return { ...maze, format, dots, powerPellets: countCells(maze.cells, Cell.PowerPellet) };
}
