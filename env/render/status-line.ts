import { Brush, type Picture } from './brush.js';
import { type Color, PALETTE } from './palette.js';
import type { Scene } from './scene.js';
import { drawPacman } from './sprites.js';

/** Seven rows of five dots for each character that the line can hold. */
const FONT: Readonly<Record<string, string>> = {
  0: '.###. #...# #...# #...# #...# #...# .###.',
  1: '..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.',
  2: '.###. #...# ....# ..##. .#... #.... #####',
  3: '####. ....# ....# .###. ....# ....# ####.',
  4: '#..#. #..#. #..#. ##### ...#. ...#. ...#.',
  5: '##### #.... ####. ....# ....# ....# ####.',
  6: '.###. #.... #.... ####. #...# #...# .###.',
  7: '##### ....# ...#. ..#.. ..#.. ..#.. ..#..',
  8: '.###. #...# #...# .###. #...# #...# .###.',
  9: '.###. #...# #...# .#### ....# ....# .###.',
  '-': '..... ..... ..... .###. ..... ..... .....',
  E: '##### #.... #.... ####. #.... #.... #####',
  L: '#.... #.... #.... #.... #.... #.... #####',
  N: '#...# ##..# ##..# #.#.# #..## #..## #...#',
  O: '.###. #...# #...# #...# #...# #...# .###.',
  S: '.#### #.... #.... .###. ....# ....# ####.',
  T: '##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..',
  V: '#...# #...# #...# #...# .#.#. .#.#. ..#..',
  W: '#...# #...# #...# #.#.# #.#.# ##.## #...#',
};

/** Sizes in dots of the font. */
const ADVANCE = 6;
const LINE_HEIGHT = 12;
const MARGIN = 3;
const LIFE_ADVANCE = 9;
/** The width at which a long score, the level and the lives all fit. */
const FULL_WIDTH = 140;
/** More lives than this are shown as a number. */
const MAX_LIFE_ICONS = 4;

/** In pixels, under a board of this width. */
export function statusHeight(boardWidth: number): number {
  return LINE_HEIGHT * dotSize(boardWidth);
}

/** Fills the bottom of a picture: the score, then the level or the outcome, then the lives. */
export function drawStatusLine(picture: Picture, { score, level, lives, outcome }: Scene): void {
  const dot = dotSize(picture.width);
  const top = picture.height - (LINE_HEIGHT - 2) * dot;
  const columns = Math.floor(picture.width / dot);
  const write = (text: string, column: number, color: Color): void =>
    drawText(picture, text, column * dot, top, dot, color);

  write(String(score), MARGIN, PALETTE.white);
  const icons = lives > MAX_LIFE_ICONS ? 1 : lives;
  const count = lives > MAX_LIFE_ICONS ? String(lives) : '';
  const scoreEnd = MARGIN + String(score).length * ADVANCE;
  const iconsStart = columns - MARGIN - icons * LIFE_ADVANCE;
  const livesStart = iconsStart - count.length * ADVANCE;
  if (livesStart < scoreEnd) return;
  write(count, livesStart, PALETTE.pacman);
  for (let icon = 0; icon < icons; icon++) {
    const centreX = (iconsStart + (icon + 0.5) * LIFE_ADVANCE) * dot;
    drawPacman(new Brush(picture, centreX, top + 3.5 * dot, 4 * dot), 'left', 0.8);
  }

  const middle = outcome === 'playing' ? `LEVEL ${level}` : outcome.toUpperCase();
  const middleStart = (columns - middle.length * ADVANCE) >> 1;
  if (middleStart < scoreEnd + ADVANCE || middleStart + middle.length * ADVANCE > livesStart) return;
  write(middle, middleStart, { playing: PALETTE.food, won: PALETTE.stem, lost: PALETTE.red }[outcome]);
}

function dotSize(boardWidth: number): number {
  return Math.max(1, Math.min(Math.floor(boardWidth / FULL_WIDTH), Math.round(boardWidth / 200)));
}

function drawText(
  picture: Picture,
  text: string,
  left: number,
  top: number,
  dot: number,
  color: Color,
): void {
  for (let y = 0; y < 7 * dot; y++) {
    for (let x = 0; x < text.length * ADVANCE * dot && left + x < picture.width; x++) {
      const column = Math.floor(x / dot);
      const glyph = FONT[text[Math.floor(column / ADVANCE)]];
      if (glyph?.[Math.floor(y / dot) * ADVANCE + (column % ADVANCE)] !== '#') continue;
      picture.data.set(color, ((top + y) * picture.width + left + x) * 3);
    }
  }
}
