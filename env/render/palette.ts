export type Color = readonly [red: number, green: number, blue: number];

export const PALETTE = {
  background: [0, 0, 0],
  wallLine: [48, 72, 255],
  wallFill: [6, 8, 44],
  door: [255, 170, 220],
  food: [255, 200, 165],
  pacman: [255, 226, 20],
  frightened: [40, 56, 240],
  white: [244, 244, 255],
  pupil: [24, 40, 200],
  red: [255, 40, 40],
  stem: [70, 200, 80],
} as const satisfies Record<string, Color>;

/** Blinky, Pinky, Inky and Clyde, then any further ghosts in turn. */
export const GHOST_COLORS: readonly Color[] = [
  PALETTE.red,
  [255, 160, 225],
  [30, 228, 240],
  [255, 168, 60],
  PALETTE.stem,
  [178, 110, 255],
];

export const ghostColor = (role: number): Color => GHOST_COLORS[role % GHOST_COLORS.length];
