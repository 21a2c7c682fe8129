// The arcade's numbers for each level. The figures are from The Pac-Man Dossier.
import type { Game, Rules } from '../game.js';
import { type Real, strideOf } from '../state.js';

/** A null takes the arcade's figure for the level. */
export interface ClassicRules extends Rules {
  ghostScore: number;
  fruitScore: number | null;
  extraLifeScore: number;
  ghostRandomness: Real;
  /** Multiplies every ghost speed. */
  ghostSpeed: Real;
  frightTicks: number | null;
  scatterTicks: number | null;
  chaseTicks: number | null;
  fruitTicks: number;
}

export type ClassicGame = Game<ClassicRules>;

const TICKS_A_SECOND = 7.5;
/** The arcade maze's dots and power pellets. Dot thresholds scale from this to other mazes. */
export const ARCADE_DOTS = 244;
/** The arcade does not fix the speed of eyes as a percentage. This is our choice. */
const EYES_PERCENT = 150;

export const ticksIn = (seconds: number): number => Math.round(seconds * TICKS_A_SECOND);

/** How far a ghost gets in one of Pac-Man's ticks, in `Distance` units. */
export interface Strides {
  readonly hunting: number;
  readonly frightened: number;
  readonly tunnel: number;
  readonly elroy1: number;
  readonly elroy2: number;
  readonly eyes: number;
}

export interface Level {
  /** Ticks of scatter, chase, scatter and so on. Chase is for ever after the last. */
  readonly phases: readonly number[];
  readonly strides: Strides;
  /** Pac-Man is faster in fright, which makes every ghost slower against him. */
  readonly stridesInFright: Strides;
  readonly frightTicks: number;
  /** Dots left when Blinky becomes Elroy 1. At half of it he is Elroy 2. */
  readonly elroyDots: number;
  /** Dots that each ghost counts while first in line, by role. */
  readonly houseDots: readonly number[];
  /** Ticks with no dot eaten that free the next ghost. */
  readonly houseTicks: number;
  readonly fruitScore: number;
}

// A scatter of no length is the lone reversal late in a level.
// prettier-ignore
const PACE = [
  { from: 1,  seconds: [7, 20, 7, 20, 5, 20, 5],   pacman: 80,  inFright: 90,  ghost: 75, frightened: 50, tunnel: 40, elroy: [80, 85] },
  { from: 2,  seconds: [7, 20, 7, 20, 5, 1033, 0], pacman: 90,  inFright: 95,  ghost: 85, frightened: 55, tunnel: 45, elroy: [90, 95] },
  { from: 5,  seconds: [5, 20, 5, 20, 5, 1037, 0], pacman: 100, inFright: 100, ghost: 95, frightened: 60, tunnel: 50, elroy: [100, 105] },
  { from: 21, seconds: [5, 20, 5, 20, 5, 1037, 0], pacman: 90,  inFright: 90,  ghost: 95, frightened: 60, tunnel: 50, elroy: [100, 105] },
];

// By level from 1. The last entry of each holds from there on.
const FRIGHT_SECONDS = [6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0];
const ELROY_DOTS = [20, 30, 40, 40, 40, 50, 50, 50, 60, 60, 60, 80, 80, 80, 100, 100, 100, 100, 120];
const FRUIT_SCORES = [100, 300, 500, 500, 700, 700, 1000, 1000, 2000, 2000, 3000, 3000, 5000];
const HOUSE_SECONDS = [4, 4, 4, 4, 3];
// prettier-ignore
const HOUSE_DOTS = [[0, 0, 30, 60], [0, 0, 0, 50], [0, 0, 0, 0]];

const LAST_DISTINCT_LEVEL = 21;

function describeLevel(level: number): Level {
  const atLevel = <T>(table: T[]): T => table[Math.min(level, table.length) - 1];
  const pace = PACE.findLast(({ from }) => from <= level) ?? PACE[0];
  const against = (pacman: number): Strides => ({
    hunting: strideOf(pace.ghost / pacman),
    frightened: strideOf(pace.frightened / pacman),
    tunnel: strideOf(pace.tunnel / pacman),
    elroy1: strideOf(pace.elroy[0] / pacman),
    elroy2: strideOf(pace.elroy[1] / pacman),
    eyes: strideOf(EYES_PERCENT / pacman),
  });
  return {
    phases: pace.seconds.map(ticksIn),
    strides: against(pace.pacman),
    stridesInFright: against(pace.inFright),
    frightTicks: ticksIn(atLevel(FRIGHT_SECONDS)),
    elroyDots: atLevel(ELROY_DOTS),
    houseDots: atLevel(HOUSE_DOTS),
    houseTicks: ticksIn(atLevel(HOUSE_SECONDS)),
    fruitScore: atLevel(FRUIT_SCORES),
  };
}

/** A game started from a state may be on level 0, which plays as level 1. */
const LEVELS = Array.from({ length: LAST_DISTINCT_LEVEL + 1 }, (_, level) => describeLevel(level || 1));

export function levelOf(level: number): Level {
  return LEVELS[Math.min(level, LAST_DISTINCT_LEVEL)];
}
