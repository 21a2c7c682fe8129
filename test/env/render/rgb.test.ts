import { Cell } from '../../../env/engine/maze.js';
import { builtInMaze } from '../../../env/mazes/built-in.js';
import { parseMaze } from '../../../env/mazes/parse.js';
import { type Color, GHOST_COLORS, PALETTE } from '../../../env/render/palette.js';
import { renderRgb } from '../../../env/render/rgb.js';
import type { Scene } from '../../../env/render/scene.js';
import { stillOf } from '../../../env/render/still.js';
import { sceneBetween } from '../../../env/render/tween.js';
import { pixelsOf, SCENE, withGhost, withPacman } from './scenes.js';

const TILE = 32;
const board = (scene: Scene) => renderRgb(scene, { tileSize: TILE, status: false });
const count = (scene: Scene, color: Color) => pixelsOf(board(scene), color).length;

/** The middle of all the pixels of a colour, in tiles. */
function centreOf(scene: Scene, color: Color) {
  const pixels = pixelsOf(board(scene), color);
  const mean = (axis: 'x' | 'y') =>
    pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length / TILE - 0.5;
  return { x: mean('x'), y: mean('y') };
}

function colorAt(scene: Scene, x: number, y: number) {
  const { width, data } = board(scene);
  const at = 3 * (Math.floor((y + 0.5) * TILE) * width + Math.floor((x + 0.5) * TILE));
  return [...data.subarray(at, at + 3)];
}

test('tiles show what they hold', () => {
  expect(colorAt(SCENE, 2, 1)).toEqual(PALETTE.background);
  expect(colorAt(SCENE, 3, 1)).toEqual(PALETTE.food);
  expect(colorAt(SCENE, 3.3, 1)).toEqual(PALETTE.background);
  expect(colorAt(SCENE, 5.3, 1)).toEqual(PALETTE.food);
  expect(colorAt(SCENE, 6, 2)).toEqual(PALETTE.door);
  expect(count({ ...SCENE, fruit: { x: 3, y: 3 } }, PALETTE.stem)).toBeGreaterThan(10);
});

test('a wall is an outline round a dark inside, with round corners', () => {
  expect([0.4, 0.2, 0].map((down) => colorAt(SCENE, 1, 2 + down))).toEqual([
    PALETTE.background,
    PALETTE.wallLine,
    PALETTE.wallFill,
  ]);
  expect(colorAt(SCENE, 2.22, 2.22)).toEqual(PALETTE.background);
});

test('walls between cells are lines on the edge, and only where there is one', () => {
  const cells = stillOf(builtInMaze('cells-tiny'));
  expect(colorAt(cells, 2.5, 0)).toEqual(PALETTE.wallLine);
  expect(colorAt(cells, 1, 0.5)).toEqual(PALETTE.wallLine);
  expect(colorAt(cells, 1.5, 0)).toEqual(PALETTE.background);
});

test('one picture leaves nothing in the next, whatever its size', () => {
  const first = board(SCENE);
  renderRgb(SCENE, { tileSize: 7 });
  const eaten = { ...SCENE, cells: SCENE.cells.map((cell) => (cell === Cell.Dot ? Cell.Floor : cell)) };
  expect(colorAt(eaten, 3, 1)).toEqual(PALETTE.background);
  expect(Buffer.compare(board(SCENE).data, first.data)).toBe(0);
});

test.each([
  ['up', 0, -1],
  ['right', 1, 0],
  ['left', -1, 0],
  ['down', 0, 1],
] as const)('facing %s turns the mouth and the eyes', (heading, dx, dy) => {
  const ahead = [1 + 0.4 * dx, 1 + 0.4 * dy] as const;
  expect(colorAt(withPacman({ heading }), ...ahead)).toEqual(PALETTE.background);
  expect(colorAt(withPacman({ heading, mouthOpen: false }), ...ahead)).toEqual(PALETTE.pacman);
  const pupils = centreOf(withGhost({ heading }), PALETTE.pupil);
  const whites = centreOf(withGhost({ heading }), PALETTE.white);
  expect((pupils.x - whites.x) * dx + (pupils.y - whites.y) * dy).toBeGreaterThan(0.05);
});

test("a ghost's colour follows its role and its look", () => {
  for (const role of [0, 1, 2, 3, 4])
    expect(colorAt(withGhost({ role }), 7, 0.5)).toEqual(GHOST_COLORS[role]);
  expect(colorAt(withGhost({ look: 'frightened' }), 7, 0.5)).toEqual(PALETTE.frightened);
  expect(colorAt(withGhost({ look: 'flashing' }), 7, 0.5)).toEqual(PALETTE.white);
  expect(count(withGhost({ look: 'eyes' }), GHOST_COLORS[0])).toBe(0);
  expect(count(withGhost({ look: 'eyes' }), PALETTE.pupil)).toBeGreaterThan(0);
});

test('an actor can be between tiles, and at both ends of a tunnel', () => {
  expect(centreOf(withPacman({ x: 1.25, mouthOpen: false }), PALETTE.pacman).x).toBeCloseTo(1.25);
  for (const x of [-0.5, 8.5]) {
    expect(centreOf(withPacman({ x, y: 3, mouthOpen: false }), PALETTE.pacman).x).toBeCloseTo(4);
  }
});

test('the status line shows the score, the lives, the level and the outcome', () => {
  const changes: Partial<Scene>[] = [{ lives: 1 }, { lives: 3 }, { lives: 7 }, { lives: 8 }, { level: 2 }];
  changes.push({ outcome: 'won' }, { outcome: 'lost' }, { score: -1 });
  for (let score = 0; score < 10; score++) changes.push({ score });
  const lines = changes.map((change) => renderRgb({ ...SCENE, ...change }, { tileSize: TILE }).data);
  expect(new Set(lines.map((data) => Buffer.from(data).toString('latin1'))).size).toBe(changes.length);
});

describe('size', () => {
  const huge = stillOf(parseMaze(`P.${'%'.repeat(598)}${'\n%'.repeat(499)}`));

  test('suits the board by default', () => {
    expect(renderRgb(stillOf(builtInMaze('classic')))).toMatchObject({ width: 448, height: 520 });
    expect(renderRgb(huge, { status: false })).toMatchObject({ width: 1800, height: 1500 });
  });

  test('can be one pixel a tile', () => {
    const picture = renderRgb({ ...SCENE, score: 1234567 }, { tileSize: 1 });
    expect([picture.width, picture.data.length]).toEqual([9, 9 * picture.height * 3]);
  });

  test('is refused when absurd', () => {
    expect(() => renderRgb(huge, { tileSize: 16 })).toThrow('Use a tileSize of at most 10 for this maze.');
    for (const tileSize of [0, 2.5, NaN, 1e9])
      expect(() => renderRgb(SCENE, { tileSize })).toThrow('"tileSize"');
  });
});

describe('a scene between two', () => {
  test('has actors part of the way, and the mouth half shut', () => {
    const next = withPacman({ x: 2, heading: 'right', mouthOpen: false });
    const between = sceneBetween(SCENE, next, 0.5);
    expect(between.pacman).toMatchObject({ x: 1.5, y: 1, heading: 'right' });
    const [open, half, shut] = [SCENE, between, next].map((scene) => count(scene, PALETTE.pacman));
    expect(open < half && half < shut).toBe(true);
  });

  test('takes the short way through a tunnel', () => {
    expect(sceneBetween(withGhost({ x: 0, y: 3 }), withGhost({ x: 8, y: 3 }), 0.25).ghosts[0].x).toBe(-0.25);
  });

  test('does not slide an actor who was sent back to the start', () => {
    expect(sceneBetween(withPacman({ x: 5 }), SCENE, 0.5).pacman.x).toBe(5);
  });
});
