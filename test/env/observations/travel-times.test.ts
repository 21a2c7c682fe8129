import { allocatePlain } from '../../../env/core/buffers.js';
import { Board } from '../../../env/engine/board.js';
import { generateMaze } from '../../../env/mazes/generate.js';
import { parseMaze } from '../../../env/mazes/parse.js';
import { Atlas } from '../../../env/observations/features/atlas.js';
import { laneOf, stepsLeft } from '../../../env/observations/features/corridors.js';
import { Scratch } from '../../../env/observations/features/scratch.js';

const WAYS = [0, 1, 2, 3];
const FAR = 63;
const waysOf = (board, tile) => WAYS.filter((way) => (board.exits[tile] >> way) & 1);

/** Steps to each tile for a walker who leaves `start` this way, and turns back only at dead ends. */
function walk(board, start, way) {
  const times = new Map();
  const moves = new Map([[start * 4 + way, 1]]);
  for (const [move, steps] of moves) {
    const tile = board.next[move];
    if (!times.has(tile)) times.set(tile, steps);
    const ways = waysOf(board, tile);
    for (const onward of ways.length > 1 ? ways.filter((each) => each !== ((move & 3) ^ 3)) : ways)
      if (steps < FAR && !moves.has(tile * 4 + onward)) moves.set(tile * 4 + onward, steps + 1);
  }
  return times;
}

const ring = (width, mark) =>
  [
    '%'.repeat(width),
    `%P${'.'.repeat(width - 3)}%`,
    `%.${'%'.repeat(width - 4)}${mark}%`,
    `%${'.'.repeat(width - 2)}%`,
    '%'.repeat(width),
  ].join('\n');

test.each([
  ['a small board, whose rows are filled together', generateMaze({ id: 3 }), true],
  ['a large board, whose rows are searched for', generateMaze({ id: 3, width: 61, height: 55 }), false],
  ['a ring with no fork', parseMaze(ring(9, '.')), true],
  ['a corridor too long for one lane', parseMaze(ring(700, '%')), true],
])('times to the junctions agree with a plain search on %s', (_, maze, isSmall) => {
  const board = new Board(maze, [], true);
  const { corridors, travel } = new Atlas(board, allocatePlain);
  const scratch = new Scratch(maze.cells.length);
  const edges = [...maze.cells.keys()].flatMap((tile) => waysOf(board, tile).map((way) => tile * 4 + way));
  // The last edge of a lane leads to the junction that its way back leaves.
  const lastEdges = edges.filter((edge) => stepsLeft(corridors.legs[edge]) === 1);
  const tileOfJunction = new Map(
    lastEdges.map((edge) => [laneOf(corridors.returns[laneOf(corridors.legs[edge])]) >> 2, board.next[edge]]),
  );
  expect([travel.isSmall, tileOfJunction.size]).toEqual([isSmall, corridors.junctions]);

  const wrong = edges.filter((edge) => {
    travel.prepare();
    const leg = corridors.legs[edge];
    const row = travel.rowOf(laneOf(leg), scratch);
    const expected = walk(board, edge >> 2, edge & 3);
    return [...tileOfJunction].some(
      ([junction, tile]) =>
        Math.min(stepsLeft(leg) + travel.times[row + junction], FAR) !== (expected.get(tile) ?? FAR),
    );
  });
  expect(wrong).toEqual([]);
});
