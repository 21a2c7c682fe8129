import { Cell, type Maze } from '../../../env/engine/maze.js';
import { BUILT_IN_MAZES, builtInMaze } from '../../../env/mazes/built-in.js';
import { corridorsOf, deadEndsIn } from './shape.js';

const placesOf = ({ cells, width }: Maze, kind: Cell) =>
  [...cells.keys()]
    .filter((tile) => cells[tile] === kind)
    .map((tile) => `${tile % width},${Math.floor(tile / width)}`);

test.each(BUILT_IN_MAZES)('%s loads with no warning, once', (name) => {
  expect(builtInMaze(name).warnings).toEqual([]);
  expect(builtInMaze(name)).toBe(builtInMaze(name));
});

test('classic has the arcade plan', () => {
  const maze = builtInMaze('classic');
  expect(maze).toMatchObject({ width: 28, height: 31, dots: 240, pacman: { at: [13, 23] } });
  expect(placesOf(maze, Cell.PowerPellet)).toEqual(['1,3', '26,3', '1,23', '26,23']);
  expect(placesOf(maze, Cell.Door)).toEqual(['13,12', '14,12']);
  expect(maze.ghosts.map(({ at }) => at.join())).toEqual(['13,11', '13,14', '11,14', '15,14']);
  expect(maze.landmarks?.fruit).toEqual([13, 17]);
  expect(maze.landmarks?.noUp?.map(String)).toEqual(['12,11', '15,11', '12,23', '15,23']);
  expect(corridorsOf(maze).size).toBe(300);
  expect(corridorsOf(maze).get(14 * 28)).toContain(14 * 28 + 27);
});

test.each(['classic', 'small', 'tiny', 'patrol'])('%s has no dead end', (name) => {
  expect(deadEndsIn(corridorsOf(builtInMaze(name)))).toBe(0);
});

test.each(['duel-1', 'duel-2', 'duel-3'])('%s has four ghosts and a start for the second player', (name) => {
  const maze = builtInMaze(name);
  const [x, y] = maze.secondPlayer ?? [];
  expect(maze.ghosts).toHaveLength(4);
  expect(corridorsOf(maze).has(y! * maze.width + x!)).toBe(true);
});

test('patrol has 26 dots, and a route that begins at its ghost', () => {
  const { dots, ghosts, route } = builtInMaze('patrol');
  expect([dots, ghosts.length, route?.[0]]).toEqual([26, 1, ghosts[0].at]);
});

test('an unknown name gets the nearest', () => {
  expect(() => builtInMaze('clasic')).toThrow('Did you mean "classic"?');
  expect(() => builtInMaze('constructor')).toThrow('Unknown maze');
});
