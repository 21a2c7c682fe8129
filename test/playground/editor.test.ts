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
import { MazeDocument } from '../../playground/editor/maze-document.js';

jest.mock('pacman-gym', () => jest.requireActual('../../env/index.js'), { virtual: true });
jest.mock('../../playground/internals.js', () => ({
  ...jest.requireActual('../../env/engine/grid.js'),
  MazeGraph: jest.requireActual('../../env/engine/board.js').Board,
}));

const validationOf = (draft: Draft) => new MazeDocument({ versions: [{ draft }] }).validation;

const essentials = ({ width, height, cells, pacman, ghosts }: Draft) => ({
  ...{ width, height, cells: [...cells], pacman: pacman.at },
  ghosts: ghosts.map(({ at }) => at.join()).sort(),
});

test.each(BUILT_IN_MAZES)('%s is written with nothing lost', (name) => {
  const maze = builtInMaze(name);
  const { maze: read, problems } = validationOf(maze);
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
      expect(essentials(validationOf(draft).maze)).toEqual(essentials(draft));
    }),
    { numRuns: 2000, seed: 1 },
  );
});

test('filling leaves out what Pac-Man cannot reach, and food there is a problem', () => {
  const split = paint(paint(blankDraft(6, 3), [1, 1], 'pacman'), [3, 1], 'wall');
  expect(validationOf(fillWithDots(split)).text.split('\n')[1]).toBe('%P.% %');
  const stranded = paint(split, [4, 1], 'dot');
  expect(strandedFood(stranded)).toEqual([[4, 1]]);
  expect(validationOf(stranded).problems).toEqual([expect.stringContaining('cannot be reached')]);
});

test('shrinking drops who is cut off, and one undo brings back a whole stroke', () => {
  const text = '%%%%%%\r\n%.G P%\r\n%%%%%%\r\n';
  const document = MazeDocument.fromFile(text);
  const opened = document.draft;
  document.change(resize(opened, 5, 3));
  document.change(resize(opened, 4, 3), true);
  expect(document.validation.problems).toEqual([expect.stringContaining('no Pac-Man')]);
  expect(document.saved().isPlayable).toBe(false);
  document.move(-1);
  expect([document.validation.text, document.canMove(-1)]).toEqual([text, false]);
});

test('redo outlasts a save, until the next change', () => {
  const first = new MazeDocument({ versions: [{ draft: blankDraft(3, 3) }] });
  for (const width of [4, 5]) first.change(blankDraft(width, 3));
  first.move(-1);
  first.move(-1);
  const document = new MazeDocument(first.saved());
  document.move(1);
  expect([document.draft.width, document.canMove(1)]).toEqual([4, true]);
  document.change(blankDraft(6, 3));
  expect(document.canMove(1)).toBe(false);
  expect(document.saved().versions.map(({ draft }) => draft.width)).toEqual([3, 4, 6]);
});
