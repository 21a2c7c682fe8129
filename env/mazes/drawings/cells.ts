import type { DirectionName } from '../../engine/direction.js';
import type { CellsBoard } from '../cells.js';

export const CELLS_TINY = boardJson(`
+-+-+-+-+
|P . .|o|
+ +-+ + +
|.|. . .|
+ + +-+ +
|. . . .|
+-+-+-+-+`);

export const CELLS_BIG = boardJson(`
+-+-+-+-+-+-+-+-+-+-+-+-+-+
|o . . .|. . . . .|. . . o|
+ +-+-+ + +-+-+-+ + +-+-+ +
|.|. . . . . . . . . . .|.|
+ + +-+-+ +-+ +-+ +-+-+ + +
|. .|. . .|. . .|. . .|. .|
+-+ + +-+ + +-+ + +-+ + +-+
|. . . .|. . . . .|. . . .|
+ +-+-+ +-+ +-+ +-+ +-+-+ +
|. . .|. . . P . . .|. . .|
+ +-+ +-+ +-+-+-+ +-+ +-+ +
|.|. . . . . . . . . . .|.|
+ + +-+-+-+ +-+ +-+-+-+ + +
|. . . .|. . . . .|. . . .|
+ +-+-+ + +-+-+-+ + +-+-+ +
|o . . . . . . . . . . . o|
+-+-+-+-+-+-+-+-+-+-+-+-+-+`);

/** The `cells` JSON of a sketch in which cells and the walls between them take turns. */
function boardJson(sketch: string): string {
  const rows = sketch.trim().split('\n');
  const width = (rows[0].length - 1) / 2;
  const height = (rows.length - 1) / 2;
  const cells = Array.from({ length: width * height }, (_, tile) => {
    const position: [number, number] = [tile % width, Math.floor(tile / width)];
    const [column, row] = position.map((coordinate) => 2 * coordinate + 1);
    const walls: DirectionName[] = [];
    if (rows[row][column + 1] === '|') walls.push('right');
    if (rows[row][column - 1] === '|') walls.push('left');
    if (rows[row - 1][column] === '-') walls.push('up');
    if (rows[row + 1][column] === '-') walls.push('down');
    return { position, walls, mark: rows[row][column] };
  });
  const marked = (wanted: string): [number, number][] =>
    cells.filter(({ mark }) => mark === wanted).map(({ position }) => position);
  const board: CellsBoard = {
    width,
    height,
    board: cells.map(({ position, walls }) => ({ position, walls })),
    start: marked('P')[0],
    dots: marked('.'),
    powers: marked('o'),
  };
  return JSON.stringify(board);
}
