import { z } from 'zod';
import { allows, Direction, DIRECTION_NAMES, type DirectionName, DX, DY } from '../engine/direction.js';
import { Cell, type Maze } from '../engine/maze.js';
import { record, validate } from '../core/validate.js';
import type { Figure, GhostFigure, Scene } from './scene.js';

export interface AnsiSettings {
  /** Whether to use colour codes. The marks tell everything apart without them. Default: true. */
  readonly color?: boolean;
}

const settingsSchema = record({ color: z.boolean().default(true) });

/** Space in a terminal, in characters. */
interface Room {
  readonly columns: number;
  readonly rows: number;
}

/** Two characters and their colour, as a number in the terminal's palette of 256. */
type Glyph = readonly [text: string, color: number];

const BLUE = 27;
const YELLOW = 226;
const WHITE = 231;
const BLANK: Glyph = ['  ', WHITE];
/** By `Cell`. A tile is two characters wide, which is about square. */
const TILES: readonly Glyph[] = [['██', BLUE], BLANK, ['· ', 223], ['o ', 223], ['--', 218]];
const FRUIT: Glyph = ['% ', 196];
const GHOSTS: readonly Glyph[] = [
  ['B ', 196],
  ['P ', 213],
  ['I ', 51],
  ['C ', 214],
];
const EXTRA_GHOST: Glyph = ['G ', 82];
const GHOST_LOOKS: Record<Exclude<GhostFigure['look'], 'hunting'>, Glyph> = {
  frightened: ['w ', 69],
  flashing: ['W ', WHITE],
  eyes: ['" ', WHITE],
};
/** The open side of the mark is his mouth. */
const MOUTHS: Record<DirectionName, string> = { up: 'V ', right: '< ', left: '> ', down: 'Λ ' };

/** The board as lines of text, with a line for the score under it. */
export function renderAnsi(scene: Scene, settings: AnsiSettings = {}): string {
  const { color } = validate(settingsSchema, settings, 'render setting');
  return `${renderAnsiBoard(scene, color)}\n${statusOf(scene)}`;
}

export function statusOf({ score, lives, level, outcome }: Scene): string {
  return `score ${score}  lives ${lives}  level ${level}${outcome === 'playing' ? '' : `  ${outcome}`}`;
}

/** A board larger than `room` is cut down to the part around Pac-Man. */
export function renderAnsiBoard(scene: Scene, color: boolean, room?: Room): string {
  const { maze, pacman } = scene;
  const rows = Array.from({ length: maze.height }, (_, y) =>
    Array.from(scene.cells.subarray(y * maze.width, (y + 1) * maze.width), (cell) => TILES[cell]),
  );
  const place = ({ x, y, heading }: Figure, glyph: Glyph): void => {
    const direction = DIRECTION_NAMES.indexOf(heading);
    rows[nearest(y, DY[direction], maze.height)][nearest(x, DX[direction], maze.width)] = glyph;
  };
  if (scene.fruit) rows[scene.fruit.y][scene.fruit.x] = FRUIT;
  for (const ghost of scene.ghosts) {
    place(ghost, ghost.look === 'hunting' ? (GHOSTS[ghost.role] ?? EXTRA_GHOST) : GHOST_LOOKS[ghost.look]);
  }
  const hero: Glyph = [pacman.mouthOpen ? MOUTHS[pacman.heading] : 'O ', YELLOW];
  place(pacman, hero);
  const isFramed = maze.barriers !== undefined || !maze.cells.includes(Cell.Wall);
  const lines = isFramed ? withBarriers(rows, maze) : rows;
  return (room ? around(hero, lines, room) : lines).map((line) => joinGlyphs(line, color)).join('\n');
}

function around(hero: Glyph, lines: Glyph[][], room: Room): Glyph[][] {
  const cut = <Item>(items: Item[], centre: number, count: number): Item[] => {
    const first = Math.max(0, Math.min(centre - (count >> 1), items.length - count));
    return items.slice(first, first + count);
  };
  const row = lines.findIndex((line) => line.includes(hero));
  const column = lines[row].indexOf(hero);
  return cut(lines, row, room.rows).map((line) => cut(line, column, room.columns >> 1));
}

/** The tile that an actor is mostly on, or halfway, the one that it faces. In a tunnel it may be across the board. */
function nearest(position: number, step: number, size: number): number {
  return (Math.round(position + step * 1e-6) + size) % size;
}

/** Spaces the tiles out, to draw the border and the walls between them. */
function withBarriers(rows: readonly Glyph[][], { width, height, barriers }: Maze): Glyph[][] {
  const blocks = (x: number, y: number, direction: Direction): boolean =>
    barriers !== undefined && allows(barriers[y * width + x], direction);
  const isWallAbove = (x: number, y: number): boolean =>
    x >= 0 && x < width && (y === 0 || y === height || blocks(x, y, Direction.Up));
  const isWallLeft = (x: number, y: number): boolean =>
    y >= 0 && y < height && (x === 0 || x === width || blocks(x, y, Direction.Left));
  // A bit for each arm of a corner, in the order of `Direction`.
  const cornerAt = (x: number, y: number): string => {
    const arms = [isWallLeft(x, y - 1), isWallAbove(x, y), isWallAbove(x - 1, y), isWallLeft(x, y)];
    return ' ╵╶└╴┘─┴╷│┌├┐┤┬┼'[arms.reduce((bits, arm, bit) => bits | (Number(arm) << bit), 0)];
  };

  const lines: Glyph[][] = [];
  for (let y = 0; y <= height; y++) {
    const between: Glyph[] = [];
    const through: Glyph[] = [];
    for (let x = 0; x <= width; x++) {
      const line = isWallAbove(x, y) ? '─' : ' ';
      between.push([cornerAt(x, y) + line, BLUE], [line + line, BLUE]);
      through.push([isWallLeft(x, y) ? '│ ' : '  ', BLUE], rows[y]?.[x] ?? BLANK);
    }
    lines.push(between, through);
  }
  return lines.slice(0, -1);
}

/** Sends a colour code only where the colour changes, which keeps a frame small. */
function joinGlyphs(glyphs: readonly Glyph[], useColor: boolean): string {
  let line = '';
  let current = -1;
  for (const [text, color] of glyphs) {
    if (useColor && color !== current && text.trim() !== '') line += `\x1b[38;5;${(current = color)}m`;
    line += text;
  }
  return line.trimEnd() + (current < 0 ? '' : '\x1b[0m');
}
