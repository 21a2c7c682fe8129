// What is compiled to WebAssembly: these functions, and all that they may call. See docs/compiler.md.
import { fillTables } from '../engine/board-tables.js';
import { drawMaze } from '../mazes/generate.js';
import { keepFinals, listEnded, paint, paintEnded, restartEnded, step, writeMasks } from './step-loop.js';

export const ENTRY_POINTS = {
  listEnded,
  step,
  keepFinals,
  restartEnded,
  paint,
  paintEnded,
  writeMasks,
  drawMaze,
  fillTables,
};
