import type { Scene } from 'pacman-gym';

/** The renderer always draws Pac-Man, so he is put far off the board. */
export const withoutPacman = (scene: Scene): Scene => ({
  ...scene,
  pacman: { ...scene.pacman, x: -1e4, y: -1e4 },
});
