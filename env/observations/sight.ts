// Which cells of a window can be seen from its centre: those to whose centre a straight line is clear.
// A wall or a door can be seen, but not seen through. A line through a corner needs one open side.
import type { Allocate } from '../core/buffers.js';
import type { Board } from '../engine/board.js';
import { DX, DY, Direction, allows } from '../engine/direction.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { copySixteen, fillSixteen } from '../wasm/intrinsics.js';

/** Lines that begin alike share their steps, as a tree, so that one wall cuts them all off. */
interface Branch {
  /** The window's cell that a line ends in here, or `NO_CELL`. */
  cell: number;
  /** By direction. */
  readonly onward: Branch[];
}

const NO_CELL = -1;

/** Takes the place of a cell that is out of sight. */
export const UNSEEN = 254;

/** The tree's steps lie in the order of a depth-first walk, with these words each. */
const enum Step {
  Direction,
  Depth,
  Cell,
  /** The next step that is not beyond this one. */
  Skip,
  Size,
}

/** The directions of the line to the cell at this offset. */
function lineTo(dx: number, dy: number, acrossFirst: boolean): Direction[] {
  const [columns, rows] = [Math.abs(dx), Math.abs(dy)];
  const line: Direction[] = [];
  for (let column = 0; line.length < columns + rows;) {
    // The line leaves this tile by whichever border it reaches first.
    const lead = (2 * column + 1) * rows - (2 * (line.length - column) + 1) * columns;
    const goesAcross = lead < 0 || (lead === 0 && acrossFirst);
    if (goesAcross) column++;
    line.push(
      goesAcross ? (dx > 0 ? Direction.Right : Direction.Left) : dy > 0 ? Direction.Down : Direction.Up,
    );
  }
  return line;
}

function listSteps(radius: number): Int32Array {
  const side = 2 * radius + 1;
  const root: Branch = { cell: NO_CELL, onward: [] };
  for (let cell = 0; cell < side * side; cell++) {
    for (const acrossFirst of [true, false]) {
      const line = lineTo((cell % side) - radius, Math.floor(cell / side) - radius, acrossFirst);
      line.reduce((branch, way) => (branch.onward[way] ??= { cell: NO_CELL, onward: [] }), root).cell = cell;
    }
  }
  const steps: number[] = [];
  const walk = ({ onward }: Branch, depth: number): void =>
    onward.forEach((branch, direction) => {
      const skipAt = steps.push(direction, depth, branch.cell, 0) - 1;
      walk(branch, depth + 1);
      steps[skipAt] = steps.length;
    });
  walk(root, 0);
  return Int32Array.from(steps);
}

/** More than the steps of a window take. */
export const sightBytes = (radius: number): number => 128 * (radius + 1) ** 3;

export class Sight {
  /** The window's cells before any were hidden. */
  private readonly cells: Uint8Array;
  private readonly steps: Int32Array;
  /** The tiles along the line that is being followed. */
  private readonly path: Int32Array;

  constructor(radius: number, allocate: Allocate) {
    this.cells = allocate(Uint8Array, (2 * radius + 1) ** 2 + 16);
    this.steps = listSteps(radius);
    this.path = allocate(Int32Array, 2 * radius + 1);
  }

  /** Hides the cells of a window that cannot be seen from its centre. The window has 16 bytes to spare at its end. */
  look({ next, eyeExits, x, y, maze }: Board, centre: Tile, window: Uint8Array): void {
    const { cells, steps, path } = this;
    const count = cells.length - 16;
    for (let at = 0; at < count; at += 16) {
      copySixteen(cells, at, window, at);
      fillSixteen(window, at, UNSEEN);
    }
    window[count >> 1] = cells[count >> 1];
    path[0] = centre;
    for (let step = 0; step < steps.length;) {
      const direction = steps[step + Step.Direction];
      const tile = path[steps[step + Step.Depth]];
      const neighbour = next[tile * 4 + direction];
      const cell = maze.cells[neighbour];
      const isClear = cell !== Cell.Door && allows(eyeExits[tile], direction);
      const isEdge = x[neighbour] !== x[tile] + DX[direction] || y[neighbour] !== y[tile] + DY[direction];
      const seen = steps[step + Step.Cell];
      if (seen !== NO_CELL && (isClear || cell === Cell.Wall || cell === Cell.Door || isEdge))
        window[seen] = cells[seen];
      path[steps[step + Step.Depth] + 1] = neighbour;
      step = isClear ? step + Step.Size : steps[step + Step.Skip];
    }
  }
}
