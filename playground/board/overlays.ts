// What is drawn over the gym's own picture.
import type { Point, Scene } from 'pacman-gym';
import { ghostColor } from '../internals.js';
import type { Overlay } from './board.js';
import { MOVES } from './tiles.js';

type Figure = Scene['pacman'] | Scene['ghosts'][number];
type Place = Pick<Figure, 'x' | 'y'>;

const YELLOW = '#ffe214';
const TURNS = { right: 0, down: 0.5, left: 1, up: 1.5 };

const colorOf = (role: number): string => `rgb(${ghostColor(role).join()})`;

/** A line from each ghost to the point that it makes for. A point off the board is marked at the edge. */
export const ghostTargets =
  ({ ghosts, maze }: Scene): Overlay =>
  (context) => {
    context.lineWidth = 0.09;
    for (const { x, y, role, target } of ghosts) {
      if (!target) continue;
      const toX = Math.min(Math.max(target[0], 0), maze.width - 1);
      const toY = Math.min(Math.max(target[1], 0), maze.height - 1);
      // Boxes of different sizes all show when ghosts share a target.
      const half = 0.48 - 0.08 * (role % 4);
      context.strokeStyle = colorOf(role);
      context.setLineDash([]);
      context.strokeRect(toX - half, toY - half, 2 * half, 2 * half);
      context.setLineDash([0.15, 0.25]);
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(toX, toY);
      context.stroke();
    }
  };

/** An arrow on each side of Pac-Man, as large as that action is likely. */
export const actionArrows =
  ({ x, y }: Place, probabilities: ArrayLike<number>): Overlay =>
  (context) => {
    [context.fillStyle, context.strokeStyle, context.lineWidth] = ['#6dff9e', '#000', 0.06];
    for (const { action, dx, dy } of MOVES) {
      if (probabilities[action] < 0.01) continue;
      const size = 0.5 * Math.sqrt(probabilities[action]);
      const [baseX, baseY] = [x + 0.8 * dx, y + 0.8 * dy];
      context.beginPath();
      context.moveTo(baseX + 1.3 * size * dx, baseY + 1.3 * size * dy);
      context.lineTo(baseX - size * dy, baseY + size * dx);
      context.lineTo(baseX + size * dy, baseY - size * dx);
      context.closePath();
      context.stroke();
      context.fill();
    }
  };

/** A few characters above a place. As `age` runs from 0 to 1 they rise and fade. */
export const caption =
  (text: string, { x, y }: Place, color: string, age = 0): Overlay =>
  (context) => {
    // Text is measured in pixels, so that it stays legible on a board of small tiles.
    const tileSize = context.getTransform().a;
    const size = Math.max(0.55 * tileSize, 12 * devicePixelRatio);
    context.translate(x, Math.max(0, y - 1.05 - 0.7 * age));
    context.scale(1 / tileSize, 1 / tileSize);
    context.font = `bold ${size}px ui-monospace, monospace`;
    [context.textAlign, context.textBaseline, context.lineJoin] = ['center', 'middle', 'round'];
    [context.fillStyle, context.strokeStyle, context.lineWidth] = [color, '#000', size / 4];
    context.globalAlpha = 1 - age ** 2;
    context.strokeText(text, 0, 0);
    context.fillText(text, 0, 0);
  };

/** Pac-Man's mouth opens until nothing is left of him. */
export const dying =
  ({ x, y, heading }: Figure, share: number): Overlay =>
  (context) => {
    const [facing, gape] = [Math.PI * TURNS[heading], Math.PI * (0.2 + 0.8 * share)];
    context.fillStyle = YELLOW;
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, 0.6, facing + gape, facing + 2 * Math.PI - gape);
    context.fill();
  };

export const boxes =
  (tiles: readonly Point[], color: string): Overlay =>
  (context) => {
    [context.strokeStyle, context.lineWidth] = [color, 0.1];
    for (const [x, y] of tiles) context.strokeRect(x - 0.45, y - 0.45, 0.9, 0.9);
  };

export const gridLines =
  ({ width, height }: Scene['maze']): Overlay =>
  (context) => {
    [context.strokeStyle, context.lineWidth] = ['#ffffff24', 0.03];
    context.beginPath();
    for (let x = 0; x < width; x++) context.rect(x - 0.5, -0.5, 1, height);
    for (let y = 0; y < height; y++) context.rect(-0.5, y - 0.5, width, 1);
    context.stroke();
  };
