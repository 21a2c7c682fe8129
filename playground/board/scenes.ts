import type { Scene } from 'pacman-gym';
import { sceneBetween } from '../internals.js';

/**
 * The scene part way through a step. The engine's mouth swings once a tick, moving or not, and this one
 * once a tile: it neither flutters in a game of many ticks to a tile, nor chews while he stands still.
 */
export function interpolate(from: Scene, to: Scene, share: number): Scene {
  const scene = sceneBetween(from, to, share);
  const { pacman } = scene;
  const offTile = Math.abs(pacman.x - Math.round(pacman.x)) + Math.abs(pacman.y - Math.round(pacman.y));
  const shut = Math.min(2 * offTile, 0.99);
  return { ...scene, tick: from.tick + shut, pacman: { ...pacman, mouthOpen: true } };
}

/** The renderer always draws Pac-Man, so he is put far off the board. */
export const withoutPacman = (scene: Scene): Scene => ({
  ...scene,
  pacman: { ...scene.pacman, x: -1e4, y: -1e4 },
});
