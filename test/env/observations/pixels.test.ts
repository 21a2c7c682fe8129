import { Cell } from '../../../env/engine/maze.js';
import { type Env, type EnvOptions, make, makeParallel } from '../../../env/index.js';
import { createRandom } from '../../../env/core/seed.js';

const GREY = {
  floor: 0,
  door: 17,
  eyes: 34,
  wall: 51,
  fruit: 68,
  frightened: 85,
  recovering: 102,
  dot: 119,
  pellet: 136,
  self: 238,
  pacman: 255,
};
const [NOOP, UP, RIGHT, LEFT, DOWN] = [0, 1, 2, 3, 4];

const pixelEnv = (name: string, settings: object = {}, options: EnvOptions = {}) =>
  make(`PacMan-${name}-v0`, { ...options, observation: { type: 'pixels', ...settings } });
const start = (env: Env) => env.reset({ seed: 1000 }).observation as Uint8Array;
const step = (env: Env, action: number) => env.step(action).observation as Uint8Array;

/** The values in one tile of an 84x84 grey image. */
function greysAt(image: Uint8Array, { width, height }: { width: number; height: number }, tile: number) {
  const span = (at: number, tiles: number) => [at, at + 1].map((edge) => Math.floor((edge * 84) / tiles));
  const [[left, right], [top, bottom]] = [span(tile % width, width), span(Math.floor(tile / width), height)];
  return Array.from({ length: bottom - top }, (_, row) => [
    ...image.subarray((top + row) * 84).slice(left, right),
  ]).flat();
}

test('is 84x84 grey by default, and any size or colour on request', () => {
  expect(pixelEnv('Classic').observationSpace).toMatchObject({
    shape: [84, 84, 1],
    dtype: 'uint8',
    high: 255,
  });
  const settings = { width: 50, height: 40, color: true, channels: 'first' };
  expect(pixelEnv('Small', settings).observationSpace).toMatchObject({ shape: [3, 40, 50] });
  expect(() => pixelEnv('Small', { width: 0 })).toThrow('observation.width');
  expect(() => pixelEnv('Small', { colour: true })).toThrow('Did you mean "color"?');
});

test('at 84x84 every tile of Classic shows what it holds, all through a game', () => {
  const env = pixelEnv('Classic');
  const random = createRandom(1000);
  const greyOfCell = [GREY.wall, GREY.floor, GREY.dot, GREY.pellet, GREY.door];
  let image = start(env);
  for (let count = 0; count < 30; count++, image = step(env, Math.floor(random() * 5))) {
    const { maze, cells } = env.scene();
    const state = env.state();
    const expected = Array.from(cells, (cell) => greyOfCell[cell]);
    [state.blinky, state.pinky, state.inky, state.clyde, state.pacman].forEach((actor, index) => {
      expected[actor![1] * maze.width + actor![0]] = [153, 170, 187, 204, GREY.pacman][index];
    });
    expect(expected.map((_, tile) => Math.max(...greysAt(image, maze, tile)))).toEqual(expected);
  }
  expect(env.scene().cells.filter((cell) => cell === Cell.Dot).length).toBeLessThan(240);
});

test('a ghost turns frightened, recovering and eaten in greys of their own', () => {
  const seen = (text: string) => {
    const env = pixelEnv('Classic', {}, { maze: { text } });
    start(env);
    const greys = new Set<number>();
    for (let count = 0; count < 44; count++) {
      const { observation, terminated } = env.step(RIGHT);
      for (const grey of observation as Uint8Array) greys.add(grey);
      if (terminated) break;
    }
    return [...greys];
  };
  expect(seen('%%%%%%%%\n%Po%.G.%\n%%%%%%%%')).toEqual(
    expect.arrayContaining([GREY.frightened, GREY.recovering]),
  );
  expect(seen('%%%%%%%%%%%%%%%%\n%Po         G%.%\n%%%%%%%%%%%%%%%%')).toContain(GREY.eyes);
});

test('fruit shows while it lasts', () => {
  const env = pixelEnv('Classic', {}, { maze: { text: `%%%\n%P${'.'.repeat(20)} %\nfruit: 22,1` } });
  const shown = [start(env), ...Array.from({ length: 10 }, () => step(env, RIGHT))].map((image) =>
    image.includes(GREY.fruit),
  );
  expect([shown[0], shown[10]]).toEqual([false, true]);
});

test('a ghost that is an agent sees which one it is', () => {
  const game = makeParallel('PacMan-Classic-v0', { observation: 'pixels' });
  const { observations } = game.reset({ seed: 1000 });
  const marks = game.agents.map((agent) => (observations[agent] as Uint8Array).indexOf(GREY.self));
  expect([marks[0], new Set(marks).size]).toEqual([-1, 5]);
});

test('each heading looks different, even in tiles of 2x2 pixels', () => {
  const board = {
    width: 2,
    height: 1,
    start: [0, 0],
    dots: [[1, 0]],
    board: [{ position: [0, 0], walls: ['right'] }],
  };
  const env = pixelEnv('Cells', { width: 4, height: 2 }, { maze: { text: JSON.stringify(board) } });
  start(env);
  expect(new Set([UP, RIGHT, LEFT, DOWN].map((action) => step(env, action).join())).size).toBe(4);
});

test('shows walls between cells', () => {
  const env = pixelEnv('Cells', {}, { maze: 'cells-tiny' });
  const image = start(env);
  const hasWall = (tile: number) => greysAt(image, env.scene().maze, tile).includes(GREY.wall);
  expect([hasWall(2), hasWall(6), hasWall(0)]).toEqual([true, true, false]);
});

test('shows Pac-Man between tiles', () => {
  const env = pixelEnv('Lonely', {}, { maze: { text: '%%%%%%%\n%P  ..%\n%%%%%%%' } });
  start(env);
  const lefts = [RIGHT, NOOP, NOOP, NOOP].map((action) =>
    step(env, action).reduce(
      (least, grey, at) => (grey === GREY.pacman ? Math.min(least, at % 84) : least),
      84,
    ),
  );
  expect(lefts).toEqual([15, 18, 21, 24]);
});

test('channels first holds the same colours as channels last', () => {
  const [first, last] = ['first', 'last'].map((channels) =>
    start(pixelEnv('Small', { color: true, channels })),
  );
  expect(Array.from(last, (_, at) => first[(at % 3) * 84 * 84 + Math.floor(at / 3)])).toEqual([...last]);
  expect(new Set(last).size).toBeGreaterThan(8);
});

describe.each([
  { width: 84, height: 84 },
  { width: 61, height: 47, color: true },
  { width: 9, height: 70, color: true, channels: 'first' },
  { width: 5, height: 4 },
])('repainting at %j', (settings) => {
  test.each(['Small', 'Procedural', 'Berkeley', 'Duel', 'Lonely', 'Cells'])(
    'leaves no trace in %s',
    (name) => {
      const env = pixelEnv(name, settings);
      const random = createRandom(1001);
      start(env);
      for (let count = 1; count <= 200; count++) {
        const { observation, terminated, truncated } = env.step(Math.floor(random() * 5));
        if (terminated || truncated) env.reset();
        else if (count % 40 === 0) {
          const fresh = pixelEnv(name, settings).restore(env.snapshot()).observation;
          expect(Buffer.compare(observation as Uint8Array, fresh as Uint8Array)).toBe(0);
        }
      }
    },
  );
});
