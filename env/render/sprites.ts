import { DIRECTION_NAMES, type DirectionName, DX, DY } from '../engine/direction.js';
import { type Brush, disc, length, type Shape, stroke } from './brush.js';
import { type Color, ghostColor, PALETTE } from './palette.js';
import type { GhostFigure } from './scene.js';

/** Half of the mouth's angle at its widest, in radians. */
const WIDEST_MOUTH = 0.8;
const SIDES = [-1, 1];

export const ROUND: Shape = disc(0, 0, 1);

/** `gape` runs from 0, shut, to 1. */
export function drawPacman(brush: Brush, heading: DirectionName, gape: number): void {
  const [aheadX, aheadY] = stepOf(heading);
  const [sin, cos] = [Math.sin(gape * WIDEST_MOUTH), Math.cos(gape * WIDEST_MOUTH)];
  const body: Shape = (x, y) => {
    // The corner of the mouth is a little behind his centre.
    const ahead = x * aheadX + y * aheadY + 0.2;
    const aside = Math.abs(x * aheadY - y * aheadX);
    return Math.max(ROUND(x, y), ahead * sin - aside * cos);
  };
  brush.paint(gape === 0 ? ROUND : body, PALETTE.pacman);
}

export function drawGhost(brush: Brush, { look, heading, role }: GhostFigure, tick: number): void {
  const body = ghostBody(tick);
  if (look === 'frightened' || look === 'flashing') {
    brush.paint(body, look === 'flashing' ? PALETTE.white : PALETTE.frightened);
    drawFrightenedFace(brush, look === 'flashing' ? PALETTE.red : PALETTE.food);
    return;
  }
  if (look === 'hunting') brush.paint(body, ghostColor(role));
  const [aheadX, aheadY] = stepOf(heading);
  for (const side of SIDES) {
    const [eyeX, eyeY] = [0.38 * side + 0.1 * aheadX, -0.2 + 0.1 * aheadY];
    brush.paint((x, y) => length(x - eyeX, (y - eyeY) * 0.82) - 0.28, PALETTE.white);
    brush.paint(disc(eyeX + 0.13 * aheadX, eyeY + 0.17 * aheadY, 0.16), PALETTE.pupil);
  }
}

/** A pair of cherries. */
export function drawFruit(brush: Brush): void {
  brush.paint(stroke(-0.45, 0.2, 0.5, -0.8, 0.08), PALETTE.stem);
  brush.paint(stroke(0.4, 0.3, 0.5, -0.8, 0.08), PALETTE.stem);
  for (const [x, y] of [
    [-0.48, 0.3],
    [0.42, 0.5],
  ]) {
    brush.paint(disc(x, y, 0.44), PALETTE.red);
    brush.paint(disc(x - 0.15, y - 0.13, 0.1), PALETTE.white);
  }
}

/** A dome over a hem that ripples from tick to tick. */
function ghostBody(tick: number): Shape {
  return (x, y) => {
    const outline = length(x, Math.min(y + 0.05, 0)) - 0.95;
    const hem = 0.83 + 0.15 * Math.cos(Math.PI * (3.16 * x + tick));
    return Math.max(outline, (y - hem) * 0.75);
  };
}

function drawFrightenedFace(brush: Brush, color: Color): void {
  for (const side of SIDES) brush.paint(disc(0.32 * side, -0.25, 0.16), color);
  const wobble = (x: number): number => 0.33 + 0.09 * Math.cos(14 * x);
  brush.paint((x, y) => Math.max(Math.abs(y - wobble(x)) * 0.8 - 0.06, Math.abs(x) - 0.66), color);
}

function stepOf(heading: DirectionName): [x: number, y: number] {
  const direction = DIRECTION_NAMES.indexOf(heading);
  return [DX[direction], DY[direction]];
}
