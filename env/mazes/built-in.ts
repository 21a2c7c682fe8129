import { unknownName } from '../core/errors.js';
import { CELLS_BIG, CELLS_TINY } from './drawings/cells.js';
import { BERKELEY, CLASSIC, KATA, PATROL, SMALL, TINY } from './drawings/lay.js';
import { DUEL_1, DUEL_2, DUEL_3 } from './drawings/lvl.js';
import { type ParsedMaze, parseMaze } from './parse.js';

const SOURCES = new Map([
  ['classic', CLASSIC],
  ['small', SMALL],
  ['tiny', TINY],
  ['berkeley', BERKELEY],
  ['kata', KATA],
  ['duel-1', DUEL_1],
  ['duel-2', DUEL_2],
  ['duel-3', DUEL_3],
  ['patrol', PATROL],
  ['cells-tiny', CELLS_TINY],
  ['cells-big', CELLS_BIG],
]);

export const BUILT_IN_MAZES: readonly string[] = [...SOURCES.keys()];

const parsed = new Map<string, ParsedMaze>();

/** The same object every time, so tables and drawings of it can be cached. */
export function builtInMaze(name: string): ParsedMaze {
  const source = SOURCES.get(name);
  if (source === undefined) throw unknownName('maze', name, BUILT_IN_MAZES);
  const maze = parsed.get(name) ?? parseMaze(source);
  parsed.set(name, maze);
  return maze;
}
