import { Board } from '../../../env/engine/board.js';
import { Direction } from '../../../env/engine/direction.js';
import { generateMaze } from '../../../env/mazes/generate.js';

test("eyes take the same ways home from a board's table as by the searches of a board too large for one", () => {
  const maze = generateMaze({ id: 5, width: 60, height: 60 });
  const tabled = new Board(maze, maze.ghosts, true);
  const searched = new Board(maze, Array(5).fill(maze.ghosts).flat(), true);
  const ways = (board) =>
    maze.ghosts.map((_, ghost) => maze.cells.map((_, tile) => board.wayHome(ghost, tile)).join(''));
  expect([tabled, searched].map((board) => Reflect.get(board, 'homeDistances').length > 0)).toEqual([
    true,
    false,
  ]);
  expect(ways(tabled)).toEqual(ways(searched));
  expect(tabled.wayHome(1, tabled.ghosts[1].tile)).toBe(Direction.None);
  expect(tabled.wayHome(0, tabled.ghosts[0].tile)).toBe(Direction.Down);
});
