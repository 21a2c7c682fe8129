// Writes a draft in the plainest maze format that can hold it.
import type { MazeFormat, Point } from 'pacman-gym';
import { CELL, MOVES } from '../board/tiles.js';
import type { Draft } from './draft.js';

export interface MazeText {
  readonly text: string;
  readonly format: MazeFormat;
}

/** `tiles` is in the order of `CELL`. Ghosts past the last mark take that mark too. */
const MARKS = {
  lay: { tiles: '% .o-', pacman: 'P', ghosts: '1234' },
  lvl: { tiles: '# oC', pacman: '@', ghosts: 'RPBO' },
};

export function writeMaze(draft: Draft): MazeText {
  if (!draft.wraps || draft.barriers || !hasOutline(draft)) return { text: writeKata(draft), format: 'kata' };
  // Only this format has a start for the second player.
  if (draft.secondPlayer && !draft.cells.includes(CELL.door))
    return { text: writeDrawing(draft, 'lvl'), format: 'lvl' };
  return { text: writeDrawing(draft, 'lay') + writeNotes(draft), format: 'lay' };
}

/** A drawing is found in its file by its walls, so one whose edges have too few would be read back smaller. */
function hasOutline({ width, height, cells }: Draft): boolean {
  const isWall = (tile: number): boolean => cells[tile] === CELL.wall;
  const line = (first: number, step: number, length: number): boolean[] =>
    Array.from({ length }, (_, index) => isWall(first + index * step));
  const edges = [
    line(0, 1, width),
    line((height - 1) * width, 1, width),
    line(0, width, height),
    line(width - 1, width, height),
  ];
  return edges.every((edge) => edge.filter(Boolean).length >= edge.length / 3);
}

function writeDrawing(
  { width, height, cells, pacman, ghosts, secondPlayer }: Draft,
  format: keyof typeof MARKS,
): string {
  const marks = MARKS[format];
  const rows = Array.from({ length: height }, (_, y) =>
    Array.from(cells.subarray(y * width, (y + 1) * width), (cell) => marks.tiles[cell]),
  );
  const put = ([x, y]: Point, mark: string): string => (rows[y][x] = mark);
  ghosts.forEach(({ at }, index) => put(at, marks.ghosts[Math.min(index, marks.ghosts.length - 1)]));
  if (secondPlayer) put(secondPlayer, format === 'lvl' ? 'M' : '4');
  if (pacman) put(pacman.at, marks.pacman);
  return rows.map((row) => `${row.join('')}\n`).join('');
}

function writeNotes({ route, landmarks: { fruit, noUp } = {} }: Draft): string {
  return Object.entries({ route, fruit: fruit && [fruit], 'no-up': noUp })
    .map(([name, points]) =>
      points?.length ? `${name}: ${points.map((point) => point.join()).join(' ')}\n` : '',
    )
    .join('');
}

function writeKata({ width, height, cells, barriers, pacman, ghosts }: Draft): string {
  const actor = ({ at, heading = 'left' }: Draft['ghosts'][number]): unknown[] => [...at, heading];
  const pointOf = (tile: number): Point => [tile % width, Math.floor(tile / width)];
  const tiles = [...cells.keys()];
  const rows = Array.from({ length: height }, (_, y) =>
    Array.from(cells.subarray(y * width, (y + 1) * width), (cell) => (cell === CELL.door ? CELL.wall : cell)),
  );
  const [blinky, pinky, inky, clyde, ...moreGhosts] = ghosts.map(actor);
  const wallsAt = (tile: number): string[] =>
    MOVES.filter(({ action }) => ((barriers?.[tile] ?? 0) >> (action - 1)) & 1).map(({ name }) => name);
  const state = {
    map: [width, height, rows],
    pacman: pacman && actor(pacman),
    ...{ blinky, pinky, inky, clyde, moreGhosts },
    doors: tiles.filter((tile) => cells[tile] === CELL.door).map(pointOf),
    barriers: tiles
      .filter((tile) => barriers?.[tile])
      .map((tile) => ({ position: pointOf(tile), walls: wallsAt(tile) })),
  };
  return `${JSON.stringify(state)}\n`;
}
