import { allows, Direction, DX, DY } from '../engine/direction.js';
import { Cell, type Maze } from '../engine/maze.js';
import { blankPicture, Brush, length, paste, type Picture, type Shape, stroke } from './brush.js';
import { PALETTE } from './palette.js';

/** The part of a maze's picture that never changes. */
export interface Backdrop {
  readonly picture: Picture;
  /** Whether walls run along the edges of tiles, so that actors must fit inside one. */
  readonly hasThinWalls: boolean;
}

/** How far a wall's outline stands back from the corridor, in half tiles. Actors are wider than a tile. */
const SETBACK = 0.6;
/** Half the width of an outline, in half tiles. */
const LINE = 0.125;
/** Below this tile size there is no room for outlines, and walls are solid. */
const MIN_OUTLINED_TILE = 5;

/** Enough for the boards on one screen. A long list of mazes must not keep a picture for each. */
const KEPT_BYTES = 16 * 2 ** 20;
const backdrops = new Map<Maze, Backdrop>();

/** Drawn once for each of the latest mazes, and kept until it is asked for at another size. */
export function backdropOf(maze: Maze, tileSize: number): Backdrop {
  const kept = backdrops.get(maze);
  if (kept?.picture.width === maze.width * tileSize) return kept;
  const picture = blankPicture(maze.width * tileSize, maze.height * tileSize);
  drawWallTiles(picture, maze, tileSize);
  drawDoors(picture, maze, tileSize);
  const backdrop = { picture, hasThinWalls: drawThinWalls(picture, maze, tileSize) };
  const keptBytes = [...backdrops].reduce((sum, [, { picture }]) => sum + picture.data.length, 0);
  if (keptBytes > KEPT_BYTES) backdrops.clear();
  backdrops.set(maze, backdrop);
  return backdrop;
}

/** The bit of the neighbour at an offset, in a mask of the 3x3 tiles around one. */
const bitOf = (dx: number, dy: number): number => 1 << (3 * dy + dx + 4);
const ALL_AROUND = 0b111_111_111;

function maskAround(x: number, y: number, test: (x: number, y: number) => boolean): number {
  let mask = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) if (test(x + dx, y + dy)) mask |= bitOf(dx, dy);
  }
  return mask;
}

function drawWallTiles(picture: Picture, maze: Maze, tileSize: number): void {
  const { width, height } = maze;
  const outlined = outlinedTiles(maze);
  const isOutlined = (x: number, y: number): boolean => isInside(maze, x, y) && outlined[y * width + x] === 1;
  const stamps: Picture[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!isOutlined(x, y)) continue;
      const mask = maskAround(x, y, isOutlined);
      paste(picture, (stamps[mask] ??= wallStamp(mask, tileSize)), x * tileSize, y * tileSize);
    }
  }
}

/** The wall tiles, less the solid mass that touches the border and no corridor. That is drawn as the outside. */
function outlinedTiles(maze: Maze): Uint8Array {
  const { width, height, cells } = maze;
  const outlined = cells.map((cell) => Number(cell === Cell.Wall));
  const isSolid = (x: number, y: number): boolean =>
    !isInside(maze, x, y) || cells[y * width + x] === Cell.Wall;
  const pending: [x: number, y: number][] = [];
  const hollow = (x: number, y: number): void => {
    if (!isInside(maze, x, y) || !outlined[y * width + x] || maskAround(x, y, isSolid) !== ALL_AROUND) return;
    outlined[y * width + x] = 0;
    pending.push([x, y]);
  };
  for (let x = 0; x < width; x++) for (const y of [0, height - 1]) hollow(x, y);
  for (let y = 0; y < height; y++) for (const x of [0, width - 1]) hollow(x, y);
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (let direction = 0; direction < 4; direction++)
      hollow(next[0] + DX[direction], next[1] + DY[direction]);
  }
  return outlined;
}

/** One wall tile. Each quarter of it depends only on the three neighbours at that corner. */
function wallStamp(mask: number, tileSize: number): Picture {
  const wall: Shape = (x, y) => {
    const [dx, dy] = [x < 0 ? -1 : 1, y < 0 ? -1 : 1];
    const [isWallBeside, isWallBeyond] = [mask & bitOf(dx, 0), mask & bitOf(0, dy)];
    if (isWallBeside && isWallBeyond) return mask & bitOf(dx, dy) ? -1 : SETBACK - length(x - dx, y - dy);
    return length(isWallBeside ? 0 : x, isWallBeyond ? 0 : y) - (1 - SETBACK);
  };
  const stamp = blankPicture(tileSize, tileSize);
  const brush = new Brush(stamp, tileSize / 2, tileSize / 2, tileSize / 2);
  if (tileSize < MIN_OUTLINED_TILE) {
    brush.paint(() => -1, PALETTE.wallLine);
  } else {
    const line = Math.max(LINE, 1 / tileSize);
    brush.paint((x, y) => wall(x, y) - line, PALETTE.wallLine);
    brush.paint((x, y) => wall(x, y) + line, PALETTE.wallFill);
  }
  return stamp;
}

/** A door is a bar that reaches to the outlines on either side of it. */
function drawDoors(picture: Picture, maze: Maze, tileSize: number): void {
  const { width, cells } = maze;
  const isShut = (tile: number): boolean => cells[tile] === Cell.Wall || cells[tile] === Cell.Door;
  for (let tile = cells.indexOf(Cell.Door); tile >= 0; tile = cells.indexOf(Cell.Door, tile + 1)) {
    const isUpright = isShut(tile - width) && isShut(tile + width) && !(isShut(tile - 1) && isShut(tile + 1));
    const [centreX, centreY] = [(tile % width) + 0.5, Math.floor(tile / width) + 0.5];
    const step = isUpright ? width : 1;
    const [back, ahead] = [-step, step].map((offset) => (cells[tile + offset] === Cell.Door ? 0.5 : 0.7));
    const barAt = (along: number, across: number): number =>
      Math.max(Math.abs(across) - Math.max(0.08, 0.5 / tileSize), along - ahead, -along - back);
    const bar: Shape = isUpright ? (x, y) => barAt(y, x) : barAt;
    new Brush(picture, centreX * tileSize, centreY * tileSize, tileSize).paint(bar, PALETTE.door);
  }
}

/** Walls between cells, and the edge of a board that has no border. Says whether there were any. */
function drawThinWalls(picture: Picture, maze: Maze, tileSize: number): boolean {
  const { width, cells, barriers, wraps } = maze;
  const halfWidth = Math.max(0.5, Math.round(tileSize / 18));
  const keepInside = (pixel: number, size: number): number =>
    Math.min(Math.max(pixel, halfWidth), size - halfWidth);
  let found = false;
  cells.forEach((cell, tile) => {
    const [x, y] = [tile % width, Math.floor(tile / width)];
    for (let direction: Direction = 0; direction < 4 && cell !== Cell.Wall; direction++) {
      const [dx, dy] = [DX[direction], DY[direction]];
      // A barrier is set on both its sides, and drawn from one.
      const isWalled = isInside(maze, x + dx, y + dy)
        ? (direction === Direction.Up || direction === Direction.Left) &&
          allows(barriers?.[tile] ?? 0, direction)
        : !wraps;
      if (!isWalled) continue;
      found = true;
      const centreX = keepInside((x + 0.5 + dx / 2) * tileSize, picture.width);
      const centreY = keepInside((y + 0.5 + dy / 2) * tileSize, picture.height);
      const radius = tileSize / 2 + halfWidth;
      const reach = tileSize / 2 / radius;
      const line = stroke(-dy * reach, -dx * reach, dy * reach, dx * reach, halfWidth / radius);
      new Brush(picture, centreX, centreY, radius).paint(line, PALETTE.wallLine);
    }
  });
  return found;
}

function isInside({ width, height }: Maze, x: number, y: number): boolean {
  return x >= 0 && x < width && y >= 0 && y < height;
}
