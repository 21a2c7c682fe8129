/** In the order of the actions: a direction is its action minus one. */
export const enum Direction {
  Up,
  Right,
  Left,
  Down,
  /** A ghost with no heading yet, and a Pac-Man who has not been steered yet. */
  None,
}

/** A set of directions, one bit each. */
export type Exits = number;

export const DIRECTION_NAMES = ['up', 'right', 'left', 'down'] as const;
export type DirectionName = (typeof DIRECTION_NAMES)[number];

/** The step that each direction takes, `None` included. */
export const DX = Int32Array.of(0, 1, -1, 0, 0);
export const DY = Int32Array.of(-1, 0, 0, 1, 0);

/** The opposite of `None` is in no set of exits. */
export const opposite = (direction: Direction): Direction => direction ^ 3;

export const allows = (exits: Exits, direction: Direction): boolean => ((exits >> direction) & 1) === 1;

export const without = (exits: Exits, direction: Direction): Exits => exits & ~(1 << direction);

export const isSingle = (exits: Exits): boolean => (exits & (exits - 1)) === 0;

/** The highest direction of a set that is not empty. */
export const lastOf = (exits: Exits): Direction => 31 - Math.clz32(exits);

/**
 * The lowest. `for (let open = exits; open !== 0; open &= open - 1)` visits each direction with this.
 * @wasm (i32.ctz exits)
 */
export const firstOf = (exits: Exits): Direction => 32 - Math.clz32(~exits & (exits - 1));

export const countOf = (exits: Exits): number =>
  (exits & 1) + ((exits >> 1) & 1) + ((exits >> 2) & 1) + (exits >> 3);

/** The direction that an action asks for: `None` for the no-op. */
export const directionOf = (action: number): Direction => (action === 0 ? Direction.None : action - 1);

/** The exits but the way back, which is allowed only at a dead end. */
export function onward(exits: Exits, heading: Direction): Exits {
  return without(exits, opposite(heading)) || exits;
}
