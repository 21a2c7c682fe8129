// What is compiled to WebAssembly: these functions, and all that they may call. See docs/compiler.md.
import { fillTables } from '../engine/board-tables.js';
import { drawMaze } from '../mazes/generate.js';
import { prefetchBoards } from './prefetch.js';
import { keepFinals, listEnded, paint, paintEnded, playAll, restartEnded, writeMasks } from './step-loop.js';

export const ENTRY_POINTS = {
  listEnded,
  playAll,
  keepFinals,
  restartEnded,
  paint,
  paintEnded,
  writeMasks,
  prefetchBoards,
  drawMaze,
  fillTables,
};
