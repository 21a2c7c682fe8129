// What is compiled to WebAssembly: these functions, and all that they may call. See docs/compiler.md.
import { prefetchBoards } from './prefetch.js';
import { nextEnded, paint, playAll, writeMasks } from './step-loop.js';

export const ENTRY_POINTS = { nextEnded, playAll, paint, writeMasks, prefetchBoards };
