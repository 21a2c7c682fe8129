import { parseMaze } from '../../../env/mazes/parse.js';
import type { Color } from '../../../env/render/palette.js';
import type { Picture } from '../../../env/render/rgb.js';
import type { GhostFigure, Scene } from '../../../env/render/scene.js';
import { stillOf } from '../../../env/render/still.js';

/** Row 3 is a tunnel. */
export const SCENE = stillOf(parseMaze('%%%%%%%%%\n%P . o G%\n%%% %%-%%\n     %   \n%%%%%%%%%'));

export const withPacman = (changes: Partial<Scene['pacman']>, scene = SCENE): Scene => ({
  ...scene,
  pacman: { ...scene.pacman, ...changes },
});

export const withGhost = (changes: Partial<GhostFigure>, scene = SCENE): Scene => ({
  ...scene,
  ghosts: [{ ...scene.ghosts[0], ...changes }],
});

/** The centres of the pixels that have exactly this colour. */
export function pixelsOf({ width, data }: Picture, [red, green, blue]: Color): { x: number; y: number }[] {
  const found = [];
  for (let at = 0; at < data.length; at += 3) {
    if (data[at] !== red || data[at + 1] !== green || data[at + 2] !== blue) continue;
    found.push({ x: ((at / 3) % width) + 0.5, y: Math.floor(at / 3 / width) + 0.5 });
  }
  return found;
}
