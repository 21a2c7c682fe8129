import { allows, Direction } from '../../env/engine/direction.js';
import { Cell, type Maze } from '../../env/engine/maze.js';
import { type Content, type Html, markup } from './html.js';

/** The side of a tile that a wall between cells takes, as a path from the tile's top left. */
const SIDES = [
  [Direction.Up, 'h1'],
  [Direction.Right, 'm1 0v1'],
  [Direction.Left, 'v1'],
  [Direction.Down, 'm0 1h1'],
] as const;

/** A maze's walls, under `content`. One unit is a tile, and tile (x, y) is centred on the point (x, y). */
export function board(maze: Maze, label: string, content: Content): Html {
  return markup`<svg class="board" viewBox="-0.5 -0.5 ${maze.width} ${maze.height}" role="img" aria-label="${label}">
    <g transform="translate(-0.5 -0.5)">
      <path class="wall" d="${runsOf(maze, Cell.Wall)}"/>
      <path class="door" d="${runsOf(maze, Cell.Door)}"/>
      <path class="barrier" d="${barriersOf(maze)}"/>
    </g>
    ${content}
  </svg>`;
}

/** A rectangle for each stretch of a row that holds `cell`. */
function runsOf({ width, height, cells }: Maze, cell: Cell): string {
  let path = '';
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = x;
      while (x < width && cells[y * width + x] === cell) x++;
      if (x > from) path += `M${from} ${y}H${x}v1H${from}z`;
    }
  }
  return path;
}

function barriersOf({ width, barriers }: Maze): string {
  return Array.from(barriers ?? [], (blocked, tile) =>
    SIDES.filter(([side]) => allows(blocked, side))
      .map(([, line]) => `M${tile % width} ${Math.floor(tile / width)}${line}`)
      .join(''),
  ).join('');
}
