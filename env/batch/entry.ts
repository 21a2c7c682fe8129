// What is compiled to WebAssembly: these functions, and all that they call.
import { MINDS } from '../engine/minds.js';
import { classic } from '../engine/rules/classic.js';
import { FeaturesEncoder } from '../observations/features/features.js';
import { GridEncoder } from '../observations/grid.js';
import { VectorEncoder } from '../observations/vector.js';
import { nextEnded, paint, playAll, writeMasks } from './step-loop.js';
import { prefetchAtlases, prefetchBoards } from './prefetch.js';

export const ENTRY_POINTS = { nextEnded, playAll, paint, writeMasks, prefetchBoards, prefetchAtlases };

/** The functions that an object's property may hold. An object that holds any other stays in JavaScript. */
export const CALLABLE: readonly unknown[] = [
  classic.tick,
  classic.startRound,
  classic.ghostChoices,
  classic.fastGhostsEnd,
  MINDS.blinky,
  MINDS.pinky,
  MINDS.inky,
  MINDS.clyde,
  MINDS.chaser,
  MINDS.random,
  MINDS.directional,
  MINDS.roamer,
  MINDS.shy,
  FeaturesEncoder.prototype.eraseDot,
  FeaturesEncoder.prototype.drawActors,
  GridEncoder.prototype.eraseDot,
  GridEncoder.prototype.drawActors,
  VectorEncoder.prototype.eraseDot,
  VectorEncoder.prototype.drawActors,
];
