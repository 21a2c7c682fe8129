import { createHash } from 'node:crypto';
import { Cell, type Maze } from '../../../env/engine/maze.js';
import { GENERATED_SIZE_LIMITS, generateMaze } from '../../../env/mazes/generate.js';
import { corridorsOf, deadEndsIn } from './shape.js';

const wallsOf = ({ cells }: Maze) => Buffer.from(cells.map((cell) => Math.min(cell, 1))).toString('latin1');
const hasTunnel = ({ cells, width }: Maze) =>
  cells.some((cell, tile) => tile % width === 0 && cell !== Cell.Wall);

/** What keeps a maze from being a Pac-Man maze. */
function faultsOf(maze: Maze): string[] {
  const { width, cells, ghosts } = maze;
  const corridors = corridorsOf(maze);
  const faults = new Set<string>();
  const [blinky, ...others] = ghosts.map(({ at: [x, y] }) => y * width + x);
  // The house is all that a ghost inside it can reach without passing the door.
  const house = corridorsOf({ ...maze, pacman: ghosts[1] });
  let pellets = 0;
  cells.forEach((cell, tile) => {
    const x = tile % width;
    if (cell !== cells[tile - x + width - 1 - x]) faults.add('not symmetric');
    if (cell === Cell.PowerPellet) pellets++;
    if (cell === Cell.Wall || cell === Cell.Door) return;
    if (!corridors.has(tile)) {
      if (!house.has(tile) || cell !== Cell.Floor) faults.add('not connected');
    } else if (x + 1 < width && [1, width, width + 1].every((step) => corridors.has(tile + step))) {
      faults.add('a wide corridor');
    }
  });
  const hasDoor =
    corridors.has(blinky) && cells[blinky + width] === Cell.Door && house.has(blinky + 2 * width);
  if (!hasDoor || others.some((tile) => corridors.has(tile) || !house.has(tile))) faults.add('no house');
  if (deadEndsIn(corridors) > 0) faults.add('a dead end');
  if (pellets !== 4 || new Set(others).size !== 3) faults.add('wrong counts');
  if (cells[maze.pacman.at[1] * width + maze.pacman.at[0]] !== Cell.Floor) faults.add('a bad start');
  return [...faults];
}

describe('10,000 mazes of the default size', () => {
  const mazes = Array.from({ length: 10_000 }, (_, id) => generateMaze({ id }));
  const pools = [0, 1].map((parity) => mazes.filter((_, id) => id % 2 === parity));

  test('are all valid', () => {
    expect(mazes.flatMap((maze, id) => faultsOf(maze).map((fault) => `${id}: ${fault}`))).toEqual([]);
  });

  test('are at least 99% distinct in their walls', () => {
    expect(new Set(mazes.map(wallsOf)).size).toBeGreaterThanOrEqual(9900);
  });

  test('sometimes have tunnels, and look alike for even and odd ids', () => {
    const [even, odd] = pools.map((pool) => ({
      tunnels: pool.filter(hasTunnel).length / pool.length,
      dots:
        pool.reduce((sum, { cells }) => sum + cells.filter((cell) => cell === Cell.Dot).length, 0) /
        pool.length,
    }));
    expect(even.tunnels).toBeCloseTo(0.75, 1);
    expect(odd.tunnels).toBeCloseTo(even.tunnels, 1);
    expect(odd.dots).toBeCloseTo(even.dots, 0);
  });

  test('never change, since ids name them in published results', () => {
    const hash = createHash('sha256');
    for (const maze of mazes) hash.update(maze.cells).update(JSON.stringify([maze.pacman, maze.ghosts]));
    expect(hash.digest('hex').slice(0, 16)).toBe('808ffd946b5ba77b');
  });
});

test('the validity check notices a spoiled maze', () => {
  const maze = generateMaze({ id: 0 });
  maze.cells[maze.width + 2] = Cell.Wall;
  expect(faultsOf(maze)).toEqual(expect.arrayContaining(['not symmetric', 'a dead end']));
});

test('even and odd ids share no maze, at a size so small that mazes repeat', () => {
  const { min } = GENERATED_SIZE_LIMITS;
  const [even, odd] = [0, 1].map(
    (parity) =>
      new Set(Array.from({ length: 3000 }, (_, n) => wallsOf(generateMaze({ id: 2 * n + parity, ...min })))),
  );
  expect(even.size).toBeLessThan(1500);
  expect(Math.min(even.size, odd.size)).toBeGreaterThan(30);
  expect([...even].filter((walls) => odd.has(walls))).toEqual([]);
});

test('every size gives valid mazes for even and odd ids', () => {
  const { min, max } = GENERATED_SIZE_LIMITS;
  const sizes = [
    [max.width, min.height],
    [min.width, max.height],
    [101, 100],
  ];
  for (let width = min.width; width <= 36; width++) {
    for (let height = min.height; height <= 36; height++) sizes.push([width, height]);
  }
  const faults = sizes.flatMap(([width, height]) =>
    [width * height, width * height + 1, 2 ** 31 - 1].flatMap((id) =>
      faultsOf(generateMaze({ id, width, height })).map((fault) => `${width}x${height}, ${id}: ${fault}`),
    ),
  );
  expect(faults).toEqual([]);
});

test.each([
  [{ id: -1 }, 'Bad id for a generated maze: -1'],
  [{ id: 2 ** 31 }, 'from 0 to 2147483647'],
  [{ id: 0.5 }, 'Bad id'],
  [{ id: 0, width: 14 }, 'Bad width for a generated maze: 14. Give a whole number from 15 to 1024.'],
  [{ id: 0, height: 1025 }, 'Bad height'],
])('%j is refused', (settings, message) => {
  expect(() => generateMaze(settings)).toThrow(message);
});
