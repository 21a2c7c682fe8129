import { make, makeParallel, makeVec, registerObservation } from '../../../env/index.js';
import { play, refusal, start } from '../helpers.js';

const MAZE = '%%%%%%\n%P.o %\n%%%%G%\n%%%%%%';
const box = (size: number, high = 99) =>
  ({ type: 'box', shape: [size], dtype: 'float32', low: 0, high }) as const;

test('the view shows the game', () => {
  let seen;
  registerObservation('spy', {
    space: box(1),
    encode({ cellAt, isOpen, stepsTo, ...rest }) {
      const cells = [-1, 0, 2, 3, 4].map((x) => cellAt(x, 1));
      const open = [isOpen(4, 1, 'down'), isOpen(4, 1, 'up'), isOpen(9, 9, 'up')];
      seen = { ...rest, cells, open, steps: [stepsTo(4, 2), stepsTo(0, 0), stepsTo(-1, 1)] };
    },
  });
  play(start('Classic', MAZE, { observation: 'spy', rules: { ghostSpeed: 0 } }), 'R');
  const pacman = { x: 2, y: 1, heading: 'right' };
  expect(seen).toEqual({
    ...{
      width: 6,
      height: 4,
      pacman,
      self: pacman,
      fruit: { x: 1, y: 1 },
      score: 10,
      lives: 3,
      level: 1,
      dotsLeft: 1,
    },
    ghosts: [{ x: 4, y: 2, heading: 'left', mode: 'scatter', frightTicks: 0 }],
    cells: ['wall', 'wall', 'floor', 'powerPellet', 'floor'],
    open: [true, false, false],
    steps: [3, Infinity, Infinity],
  });
});

describe('an observation of places', () => {
  registerObservation('place', { space: box(2), encode: ({ self }, out) => out.set([self.x, self.y]) });
  const options = { maze: { text: MAZE }, observation: 'place', rules: { ghostSpeed: 0 } };

  test('stacks, and fills a batch with its last observations too', () => {
    const envs = makeVec('PacMan-Classic-v0', 2, {
      ...options,
      frameStack: 2,
      maxSteps: 1,
      autoresetMode: 'same-step',
    });
    envs.reset({ seed: 0 });
    const { observations, finalObservations } = envs.step([2, 3]);
    expect([...finalObservations]).toEqual([1, 1, 2, 1, 1, 1, 1, 1]);
    expect([...observations]).toEqual(Array(8).fill(1));
  });

  test("is each agent's own", () => {
    const { observations } = makeParallel('PacMan-Classic-v0', options).reset({ seed: 0 });
    expect([...observations.pacman, ...observations.ghost_0]).toEqual([1, 1, 4, 2]);
  });
});

test("a space may follow the mazes' size, and may be discrete", () => {
  registerObservation('tile', {
    space: ({ width, height }) => ({ type: 'discrete', n: width * height }),
    encode: ({ pacman, width }, out) => void (out[0] = pacman.y * width + pacman.x),
  });
  const env = start('Classic', MAZE, { observation: 'tile' });
  expect([env.observationSpace, play(env, 'R').observation]).toEqual([{ type: 'discrete', n: 24 }, 8]);
});

test.each([
  ['a value out of range', (_, out) => void (out[1] = 2), /"odd" wrote 2 at index 1.*0 to 1/],
  ['NaN', (_, out) => void (out[0] = NaN), /wrote NaN/],
  ['a result in place of writing', () => [1, 1], /must write into "out"/],
])('an encoder that gives %s is an error, and the env needs a reset', (_, encode, message) => {
  registerObservation('odd', { space: box(2, 1), encode });
  const env = make('PacMan-Small-v0', { observation: 'odd' });
  expect(refusal(() => env.reset())).toMatch(message);
  expect(refusal(() => env.step(0))).toMatch(/not been reset/);
});

test.each([
  ['grid', { space: box(1), encode() {} }, /built-in observation/],
  ['odd', { space: box(1) }, /"encode"/],
  ['odd', { space: box(0), encode() {} }, /space.shape/],
  ['odd', { space: { ...box(1, 999), dtype: 'uint8' }, encode() {} }, /0 to 255/],
  ['odd', { space: { ...box(1), shape: [2, 2, 2] }, encode() {} }, /space.channels/],
])('a bad definition of %s is refused', (name, definition, message) => {
  expect(refusal(() => registerObservation(name, definition))).toMatch(message);
});

test.each([300, -1])('%d is refused in a space of bytes, and does not wrap round', (value) => {
  const space = { type: 'box', shape: [1], dtype: 'uint8', low: 0, high: 255 };
  registerObservation('byte', { space, encode: (_, out) => void (out[0] = value) });
  expect(refusal(() => make('PacMan-Small-v0', { observation: 'byte' }).reset())).toContain(`wrote ${value}`);
});
