import type { Board } from '../engine/board.js';
import { DX, DY, Direction, allows } from '../engine/direction.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';

/**
 * Whether the straight line from the centre of `from` to the centre of the tile at this offset is clear.
 * A wall or a door can be seen, but not seen through. A line through a corner needs one open side.
 */
export function isInSight(board: Board, from: Tile, dx: number, dy: number): boolean {
  return isClear(board, from, dx, dy, true) || isClear(board, from, dx, dy, false);
}

function isClear(board: Board, from: Tile, dx: number, dy: number, acrossFirst: boolean): boolean {
  const columns = Math.abs(dx);
  const rows = Math.abs(dy);
  let tile = from;
  for (let column = 0, row = 0; column < columns || row < rows;) {
    // The line leaves this tile by whichever border it reaches first.
    const lead = (2 * column + 1) * rows - (2 * row + 1) * columns;
    const goesAcross = lead < 0 || (lead === 0 && acrossFirst);
    if (goesAcross) column++;
    else row++;
    const across = dx > 0 ? Direction.Right : Direction.Left;
    const direction = goesAcross ? across : dy > 0 ? Direction.Down : Direction.Up;
    const neighbour = board.next[tile * 4 + direction];
    const cell = board.maze.cells[neighbour];
    if (cell === Cell.Door || !allows(board.eyeExits[tile], direction)) {
      const isEdge =
        board.x[neighbour] !== board.x[tile] + DX[direction] ||
        board.y[neighbour] !== board.y[tile] + DY[direction];
      return column === columns && row === rows && (cell === Cell.Wall || cell === Cell.Door || isEdge);
    }
    tile = neighbour;
  }
  return true;
}
