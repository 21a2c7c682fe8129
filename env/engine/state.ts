/**
 * The layout of a game's state: the fields below, then each ghost's, then a bit for each dot.
 * All are 32-bit words. On the arcade maze they come to 256 bytes.
 */
export const enum Field {
  /** Pac-Man's tile, `y * width + x`. */
  Tile,
  /** Pac-Man's `Direction`. */
  Heading,
  /** How far Pac-Man is towards the next tile, in ticks. */
  Progress,
  /** The `Direction` that he takes when he is next on a tile. */
  Queued,
  Score,
  Lives,
  Level,
  /** What must still be eaten to clear the board. */
  DotsLeft,
  /** Times the board was emptied. */
  Clears,
  /** Ticks since the episode began. */
  Tick,
  /** An `Outcome`. */
  Outcome,
  /** Ticks until the last power pellet wears off. */
  FrightLeft,
  /** Ghosts eaten on the last power pellet. */
  GhostChain,
  /** Scatter and chase periods that have ended. Even means scatter. */
  Phase,
  /** Ticks left in this period. Negative once chase is for ever. */
  PhaseLeft,
  /** Ticks until the fruit goes, and 0 when there is none. */
  FruitLeft,
  /** Dots counted towards freeing the next ghost from the house. */
  HouseDots,
  /** Ticks without a dot that it takes to free the next ghost. */
  HouseWait,
  /** 1 once a life has been lost on this level. */
  DiedOnLevel,
  /** Balls eaten towards the next level, where they raise it. */
  BallCount,
  /** Times Pac-Man met a ghost, deadly or not. */
  Meetings,
  /** The state of the game's random generator. */
  RandomLow,
  RandomHigh,
  /** The key that seeded this episode's generator. The next episode's key is derived from it. */
  KeyLow,
  KeyHigh,
  /** Which maze this episode is in. */
  MazeId,
  /** Agent steps in this episode. The env keeps this and the next here, so that a snapshot is one slice. */
  Steps,
  /** The action that a sticky tick repeats. */
  LastAction,
  /** Where the first ghost's fields begin. */
  Ghosts,
}

/** A number that may have a fraction. In code that is compiled to WebAssembly, any other is a 32-bit integer. */
export type Real = number;

/** Where one ghost's fields begin in the state: `state[ghost + Ghost.Tile]`. */
export type GhostAt = number;

export const enum Ghost {
  Tile,
  Heading,
  /** A `Mode`. */
  Mode,
  /** How far it is towards its next step, in `Distance` units. */
  Progress,
  /** Ticks left in its mode or waypoints passed, as the rule set likes. */
  Timer,
  /** An `Order`. Rules that give orders time all ghosts together, so they use the timer's word for this. */
  Order = Timer,
  TimesEaten,
  Catches,
  Size,
}

/** The first two hunt: `mode < Mode.Frightened`. */
export const enum Mode {
  Chase,
  Scatter,
  Frightened,
  Eaten,
}

export const enum Order {
  Roam,
  TurnBack,
  Wait,
}

export const enum Outcome {
  Playing,
  Won,
  Lost,
}

/** A tile divides evenly by every arcade speed (80, 90, 95, 100) and by 2, 3 and 5, so speeds are exact. */
export const enum Distance {
  Tile = 68_400,
  HalfTile = Tile / 2,
}

/** What happened in a tick: a sum of these. Only `Ghost` can occur more than once. */
export type Events = number;

export const enum Event {
  None = 0,
  Dot = 1,
  PowerPellet = 2,
  Food = Dot | PowerPellet,
  Fruit = 4,
  Clear = 8,
  /** The dots came back. */
  Refill = 16,
  Death = 32,
  Ghost = 64,
}

/** The score and the counters stop here, and do not wrap. */
export const enum Count {
  Max = 0x7fff_ffff,
}

export function countUp(state: Int32Array, at: number): void {
  if (state[at] !== Count.Max) state[at]++;
}

/** The points scored since the score was `before`. They are right even if its word has wrapped meanwhile. */
export const pointsSince = (state: Int32Array, before: number): number => (state[Field.Score] - before) | 0;

export function capScore(state: Int32Array, before: number, points: number): void {
  const room = points > 0 ? Math.min(before, Count.Max - points) : Math.max(before, 0 - Count.Max - points);
  state[Field.Score] = room + points;
}

export const MODE_NAMES = ['chase', 'scatter', 'frightened', 'eaten'] as const;

export const ghostsEatenIn = (events: Events): number => (events / Event.Ghost) | 0;

export const ghostAt = (index: number): GhostAt => Field.Ghosts + index * Ghost.Size;

export const indexOf = (ghost: GhostAt): number => (((ghost - Field.Ghosts) | 0) / Ghost.Size) | 0;

export const wordsFor = (ghosts: number, dots: number): number => ghostAt(ghosts) + Math.ceil(dots / 32);

/** A tiles-a-tick speed in `Distance` units. */
export const strideOf = (speed: Real): number => Math.round(speed * Distance.Tile) | 0;
