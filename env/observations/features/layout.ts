// Where each of Pac-Man's features lies in the observation.
import { DIRECTION_NAMES } from '../../engine/direction.js';

/** The features of one direction. */
export const enum Way {
  Open,
  Heading,
  Dot,
  BestForDot,
  PowerPellet,
  Fruit,
  Prey,
  Ghost,
  GhostAhead,
  Danger,
  Lead,
  Escape,
  Free,
  SafePellet,
  Size,
}
const WAY_NAMES = [
  ...['open', 'heading', 'dot', 'bestForDot', 'powerPellet', 'fruit', 'prey'],
  ...['ghost', 'ghostAhead', 'danger', 'lead', 'escape', 'free', 'safePellet'],
];

/** The features of the whole game, which follow the four directions. */
export const enum Whole {
  Fright = 4 * Way.Size,
  DotsLeft,
  FewDots,
  Scatter,
  Reversal,
  FastGhost,
  Size,
}

export const FEATURE_NAMES = [
  ...DIRECTION_NAMES.flatMap((way) => WAY_NAMES.map((name) => `${way}.${name}`)),
  ...['frightLeft', 'dotsLeft', 'fewDots', 'scatter', 'reversalSoon', 'fastGhost'],
];
