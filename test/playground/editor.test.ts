import fc from 'fast-check';
import { BUILT_IN_MAZES, builtInMaze } from '../../env/mazes/built-in.js';
import {
  blankDraft,
  type Draft,
  fillWithDots,
  paint,
  resize,
  strandedFood,
  type Tool,
} from '../../playground/editor/draft.js';
import { Workbench } from '../../playground/editor/workbench.js';

jest.mock('pacman-gym', () => jest.requireActual('../../env/index.js'), { virtual: true });

function verdictOn(draft: Draft) {
  const bench = new Workbench();
  bench.change(draft);
  return bench.current.verdict;
}

const essentials = ({ width, height, cells, pacman, ghosts }: Draft) => ({
  ...{ width, height, cells: [...cells], pacman: pacman.at },
  ghosts: ghosts.map(({ at }) => at.join()).sort(),
});

test.each(BUILT_IN_MAZES)('%s is written with nothing lost', (name) => {
  const maze = builtInMaze(name);
  const { maze: read, problems } = verdictOn(maze);
  expect(problems).toEqual([]);
  expect(essentials(read)).toEqual(essentials(maze));
  expect(read.ghosts.map(({ at }) => at)).toEqual(maze.ghosts.map(({ at }) => at));
  for (const key of ['wraps', 'barriers', 'route', 'landmarks', 'secondPlayer'])
    expect(read[key]).toEqual(maze[key]);
});

test('whatever is painted, the gym reads the maze that is on show', () => {
  const tools: Tool[] = ['wall', 'floor', 'floor', 'dot', 'powerPellet', 'ghost', 'door'];
  const side = fc.integer({ min: 3, max: 8 });
  const stroke = fc.tuple(fc.nat(7), fc.nat(7), fc.constantFrom(...tools));
  fc.assert(
    fc.property(side, side, fc.array(stroke, { maxLength: 80, size: 'max' }), (width, height, strokes) => {
      let draft = blankDraft(width, height);
      for (const [x, y, tool] of [...strokes, [1, 1, 'pacman'], [2, 1, 'dot']] as typeof strokes)
        draft = paint(draft, [x % width, y % height], tool);
      expect(essentials(verdictOn(draft).maze)).toEqual(essentials(draft));
    }),
    { numRuns: 2000, seed: 1 },
  );
});

test('filling leaves out what Pac-Man cannot reach, and food there is a problem', () => {
  const split = paint(paint(blankDraft(6, 3), [1, 1], 'pacman'), [3, 1], 'wall');
  expect(verdictOn(fillWithDots(split)).text.split('\n')[1]).toBe('%P.% %');
  const stranded = paint(split, [4, 1], 'dot');
  expect(strandedFood(stranded)).toEqual([[4, 1]]);
  expect(verdictOn(stranded).problems).toEqual([expect.stringContaining('cannot be reached')]);
});

test('shrinking drops who is cut off, and one undo brings back a whole stroke', () => {
  const bench = new Workbench();
  bench.open('%%%%%%\r\n%.G P%\r\n%%%%%%\r\n');
  const opened = bench.current;
  bench.change(resize(opened.draft, 5, 3));
  bench.change(resize(opened.draft, 4, 3), true);
  expect(bench.current.verdict.problems).toEqual([expect.stringContaining('no Pac-Man')]);
  expect(bench.games()).toEqual([]);
  bench.undo();
  expect(bench.current).toBe(opened);
});
