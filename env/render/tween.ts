import type { Figure, Scene } from './scene.js';

/** An actor that went further than this many tiles in a step was put there, as after a death. */
const LONGEST_GLIDE = 2.5;

/** The scene a `share` of the way from one step to the next, for smooth animation. At 0 it looks like `from`. */
export function sceneBetween(from: Scene, to: Scene, share: number): Scene {
  if (share >= 1) return to;
  if (share <= 0 || from.maze !== to.maze) return from;
  const { width, height, wraps } = from.maze;
  const shortest = (change: number, size: number): number =>
    wraps ? change - size * Math.round(change / size) : change;
  const glide = <Actor extends Figure>(actor: Actor, target: Figure): Actor => {
    const [dx, dy] = [shortest(target.x - actor.x, width), shortest(target.y - actor.y, height)];
    if (Math.abs(dx) + Math.abs(dy) > LONGEST_GLIDE) return actor;
    return { ...actor, x: actor.x + dx * share, y: actor.y + dy * share, heading: target.heading };
  };
  return {
    ...from,
    pacman: glide(from.pacman, to.pacman),
    ghosts: from.ghosts.map((ghost, index) => glide(ghost, to.ghosts[index] ?? ghost)),
    // A fraction of a tick moves the mouth, which must stay still if the step left it as it was.
    tick: from.pacman.mouthOpen === to.pacman.mouthOpen ? from.tick : from.tick + share,
  };
}
