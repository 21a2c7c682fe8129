import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { envIds } from '../../../env/index.js';

const CLASSIC = 'PacMan-Classic-v0';
const SMALL = 'PacMan-Small-v0';

function compare(id, options, steps, state?) {
  const args = [join(__dirname, 'compare.mjs'), JSON.stringify({ id, options, steps, state })];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

describe('the compiled step loop gives the same bytes as its source', () => {
  test('through whole games that show every event', () => {
    const { isCompiled, singleIsCompiled, differences, totals } = compare(
      CLASSIC,
      { rules: { levels: 3 } },
      1200,
    );
    expect({ isCompiled, singleIsCompiled, differences }).toEqual({
      isCompiled: true,
      singleIsCompiled: false,
      differences: [],
    });
    for (const event of ['dotsEaten', 'powerPelletsEaten', 'ghostsEaten', 'fruitEaten', 'deaths', 'clears']) {
      expect(totals[event]).toBeGreaterThan(0);
    }
  });

  test.each([
    [CLASSIC, { observation: 'vector', autoresetMode: 'same-step', rules: { startLevel: 21 } }],
    [CLASSIC, { observation: { type: 'features', extended: true }, rules: { startLevel: 6 } }],
    [CLASSIC, { observation: 'grid', ghostMinds: ['directional', 'roamer', 'shy', 'random'], maxSteps: 70 }],
    [
      SMALL,
      {
        observation: { type: 'grid', channels: 'first' },
        frameSkip: 4,
        stickyActions: 0.25,
        rules: { levels: 0 },
      },
    ],
    [
      SMALL,
      {
        observation: 'vector',
        rewards: 'score',
        ghostMinds: 'chaser',
        rules: { levels: 0, extraLifeScore: 900 },
      },
    ],
    [
      SMALL,
      {
        terminalOnLifeLoss: true,
        rules: { ghostSpeed: 1.37, frightTicks: 9, scatterTicks: 0, fruitScore: -3 },
      },
    ],
    [
      SMALL,
      { observation: 'local', frameStack: 2, maze: ['small', 'kata', 'duel-1', 'cells-big'], maxSteps: 40 },
    ],
    // Each new maze takes over the memory of the last.
    ['PacMan-Procedural-v0', { width: 61, height: 55, maxSteps: 60 }],
    ['PacMan-Procedural-v0', { maxSteps: 9, autoresetMode: 'same-step' }],
  ])('%s with %j', (id, options) => {
    expect(compare(id, options, 300)).toMatchObject({ isCompiled: true, differences: [] });
  });
});

test.each(envIds())('%s runs compiled with each observation and random options, to the same bytes', (id) => {
  const printed = execFileSync(process.execPath, [join(__dirname, 'random-options.mjs'), id], {
    encoding: 'utf8',
  });
  const { cases, faults } = JSON.parse(printed);
  expect(faults).toEqual([]);
  expect(cases).toBeGreaterThanOrEqual(5);
});

describe('a batch stays in JavaScript, with the same results,', () => {
  test("for a user's ghost mind", () => {
    expect(compare(SMALL, { ghostMinds: 'first' }, 100)).toMatchObject({
      isCompiled: false,
      differences: [],
    });
  });

  test("once a state's tables outgrow the room of a generated maze", () => {
    const state = {
      pacman: [0, 0, 'right'],
      blinky: [27, 29, 'left'],
      map: [28, 31, Array(31).fill(Array(28).fill(2))],
    };
    expect(compare('PacMan-Procedural-v0', { maxSteps: 30 }, 40, state)).toMatchObject({
      isCompiled: false,
      differences: [],
    });
  });

  test('once a state brings a larger maze', () => {
    const state = {
      pacman: [0, 0, 'right'],
      blinky: [29, 29, 'left'],
      map: [30, 30, Array(30).fill(Array(30).fill(2))],
    };
    expect(compare(SMALL, { maxSteps: 30 }, 40, state)).toMatchObject({ isCompiled: false, differences: [] });
  });
});
