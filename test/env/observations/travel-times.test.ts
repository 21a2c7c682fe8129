import { allocatePlain } from '../../../env/core/buffers.js';
import { Board } from '../../../env/engine/board.js';
import { createRandom, makeVec } from '../../../env/index.js';
import { generateMaze } from '../../../env/mazes/generate.js';
import { parseMaze } from '../../../env/mazes/parse.js';
import { Atlas, Known } from '../../../env/observations/features/atlas.js';
import { laneOf, stepsLeft } from '../../../env/observations/features/corridors.js';
import { LaneSearch } from '../../../env/observations/features/lane-search.js';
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

const openMaze = (side) =>
  Array.from({ length: side }, (_, y) => ({ 0: 'GG', 3: '.o.o', 6: 'o.oP', 9: 'o' })[y] ?? '')
    .map((row, y) => (y === side - 1 ? '%'.repeat(side) : row.padEnd(side, '.')))
    .join('\n');

describe.each([
  ['a generated maze', generateMaze({ id: 3 })],
  ['a large one', generateMaze({ id: 3, width: 45, height: 41 })],
  ['an open one with tunnels', parseMaze(openMaze(11))],
  ['a ring with no fork', parseMaze(ring(9, '.'))],
  ['a corridor too long for one lane', parseMaze(ring(700, '%'))],
])('on %s, times to the junctions agree with a plain search', (_, maze) => {
  const board = new Board(maze, [maze.pacman], true);
  const atlas = new Atlas(maze.cells.length, 1 << 20, allocatePlain);
  atlas.describe(board, new Scratch(maze.cells.length, allocatePlain));
  const { legs, times, known } = atlas;
  const tiles = atlas.tiles.subarray(0, known[Known.Junctions]);
  const edges = [...maze.cells.keys()].flatMap((tile) => waysOf(board, tile).map((way) => tile * 4 + way));
  const wrongEdges = (timesFrom) =>
    edges.filter((edge) => {
      const timeTo = timesFrom(laneOf(legs[edge]), edge);
      const expected = walk(board, edge >> 2, edge & 3);
      return tiles.some(
        (tile, junction) =>
          Math.min(stepsLeft(legs[edge]) + timeTo(junction), FAR) !== (expected.get(tile) ?? FAR),
      );
    });

  test('in the table', () => {
    const rowBytes = known[Known.RowBytes];
    expect(wrongEdges((lane) => (junction) => times[lane * rowBytes + junction])).toEqual([]);
  });

  test('by A*, wherever its focus is', () => {
    const search = new LaneSearch(maze.cells.length, allocatePlain);
    const timesFrom = (lane, edge) => {
      search.start((edge * 31) % maze.cells.length);
      search.reach(board, atlas, lane, 0);
      return (junction) => search.earliest(board, atlas, junction, board.exits[tiles[junction]]);
    };
    expect(wrongEdges(timesFrom)).toEqual([]);
  });
});

test('features are the same from the table of an only maze as from the searches of a listed one', () => {
  const maze = { text: openMaze(14) };
  const [tabled, searched] = [maze, [maze, maze]].map((each) =>
    makeVec('PacMan-Classic-v0', 4, { maze: each, rules: { lives: 100 } }),
  );
  const random = createRandom(0);
  const names = tabled.observationSpace.names;
  const seen = new Set();
  for (const envs of [tabled, searched]) envs.reset({ seed: 0 });
  for (let step = 0; step < 600; step++) {
    const actions = new Uint8Array(4).map(() => 1 + 4 * random());
    const { observations } = tabled.step(actions);
    expect(searched.step(actions).observations.join()).toBe(observations.join());
    observations.forEach((value, index) => value > 0 && seen.add(names[index % names.length]));
  }
  expect([...seen]).toEqual(
    expect.arrayContaining(['up.powerPellet', 'up.prey', 'up.fruit', 'up.safePellet']),
  );
});
