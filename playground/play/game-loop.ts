// Plays a match in real time, with its animations and sounds.
import type { Info, Scene } from 'pacman-gym';
import type { Board, Overlay } from '../board/board.js';
import type { Clock } from '../board/clock.js';
import { caption, dying } from '../board/overlays.js';
import { interpolate, withoutPacman } from '../board/scenes.js';
import { ticksPerSecond } from '../games.js';
import { COLORS } from '../ui/chart.js';
import { playSound } from '../ui/sound.js';
import type { Match } from './match.js';

export interface MatchDisplay {
  readonly board: Board;
  readonly clock: Clock;
  showStatus(scene: Scene): void;
  showReady(isReady: boolean): void;
  /** Comes before the step is shown. */
  onStep(): void;
}

const MILLISECONDS = { start: 1600, restart: 900, caught: 350, dying: 900, bonus: 350, cleared: 800 };

/** Resolves when the game has ended by its own rules. */
export async function runGameLoop(match: Match, display: MatchDisplay): Promise<void> {
  const { board, clock } = display;
  const stepMs = 1000 / ticksPerSecond(match.env.id);
  const show = (scene: Scene, ...overlays: Overlay[]): void => {
    const ghost = scene.ghosts[match.ghostIndex ?? -1];
    board.show(scene, ghost ? [caption('P2', ghost, '#fff'), ...overlays] : overlays);
  };
  const getReady = async (milliseconds: number): Promise<void> => {
    show(match.scene);
    display.showStatus(match.scene);
    display.showReady(true);
    await clock.animate(milliseconds);
    display.showReady(false);
  };

  if (!clock.isPaused) playSound('start');
  await getReady(MILLISECONDS.start);
  while (!match.isOver) {
    const from = match.scene;
    const info = await match.step();
    display.onStep();
    const to = info.deaths > 0 ? sceneOfCatch(from, info) : match.scene;
    await clock.animate(stepMs, (share) => show(interpolate(from, to, share)));
    display.showStatus({ ...match.scene, lives: from.lives });

    if (info.deaths > 0) {
      await clock.animate(MILLISECONDS.caught, () => show(to));
      playSound('death');
      const empty = { ...withoutPacman(to), ghosts: [] };
      await clock.animate(MILLISECONDS.dying, (share) => show(empty, dying(to.pacman, share)));
      if (!match.isOver) await getReady(MILLISECONDS.restart);
    } else if (info.clears > 0) {
      playSound('win');
      await clock.animate(MILLISECONDS.cleared, () => show(to));
    } else if (info.ghostsEaten + info.fruitEaten > 0) {
      playSound(info.ghostsEaten > 0 ? 'ghost' : 'fruit');
      const bonus = caption(`+${to.score - from.score}`, to.pacman, COLORS.cyan);
      await clock.animate(MILLISECONDS.bonus, () => show(to, bonus));
    } else if (info.powerPelletsEaten + info.dotsEaten > 0) {
      playSound(info.powerPelletsEaten > 0 ? 'powerPellet' : 'dot');
    }
  }
}

/** The engine sends everyone home in the step of a death, so the moment of the catch is made up from its info. */
function sceneOfCatch(before: Scene, { caughtAt, caughtBy }: Info): Scene {
  const place = { x: caughtAt % before.maze.width, y: Math.floor(caughtAt / before.maze.width) };
  return {
    ...before,
    pacman: { ...before.pacman, ...place },
    ghosts: before.ghosts.map((ghost, index) => (index === caughtBy ? { ...ghost, ...place } : ghost)),
  };
}
