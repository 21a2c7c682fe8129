// Nobody passes through a ghost.
import { change, ghostOf, placeOf, play, start } from '../helpers.js';

const GAPS = [0, 1, 2, 3, 4, 5, 6, 7];

/** Pac-Man walks right until something happens, and must never be seen beyond the ghost. */
function headOn(env, gapBetween = (pacman, ghost) => ghost - pacman) {
  for (let step = 0; step < 20; step++) {
    const { info } = play(env, 'R');
    if (info.deaths || info.ghostsEaten) return info;
    expect(gapBetween(placeOf(env)[0], ghostOf(env).position[0])).toBeGreaterThan(0);
  }
  return null;
}

describe.each([
  ['Classic', {}],
  ['Classic', { startLevel: 21 }],
  ['Classic', { ghostSpeed: 0.3 }],
  ['Classic', { ghostSpeed: 2.5 }],
  ['Kata', {}],
  ['Duel', {}],
  ['Duel', { scatterSpeed: 1, frightenedSpeed: 1 }],
  ['Duel', { scatterSpeed: 3, frightenedSpeed: 3 }],
  ['Patrol', { ghostSpeed: 1 / 3 }],
  ['Patrol', { ghostSpeed: 2 / 3 }],
  ['Patrol', { ghostSpeed: 1 }],
  ['Berkeley', {}],
])('head-on under %s rules with %j', (name, rules) => {
  const hall = (gap) => start(name, `%P${' '.repeat(gap)}G%.%`, { rules });

  test('a hunting ghost catches him at every gap', () => {
    for (const gap of GAPS) expect(headOn(hall(gap))).toMatchObject({ deaths: 1, caughtBy: 0 });
  });

  if (name === 'Patrol') return;
  test('he eats a frightened one at every gap', () => {
    for (const gap of GAPS) {
      const env = start(name, `%P${' '.repeat(20)}G%.%`, { rules });
      change(env, { blinky: [2 + gap, 0, 'left'], state: 'super', superTime: 30 });
      expect(headOn(env)).toMatchObject({ ghostsEaten: 1, deaths: 0 });
    }
  });
});

test.each(['Classic', 'Duel'])(
  'head-on in the tunnel under %s rules, on either side of the border',
  (name) => {
    const width = 24;
    const drawing = ['%'.repeat(width), `.G${'.'.repeat(width - 4)}P.`, '%'.repeat(width)].join('\n');
    const env = start(name, drawing);
    const full = env.state();
    for (const x of [20, 21, 22, 23]) {
      for (const gap of GAPS) {
        change(env, { ...full, pacman: [x, 1, 'right'], blinky: [(x + gap + 1) % width, 1, 'left'] });
        const ahead = (pacman, ghost) => ((ghost - pacman + width * 1.5) % width) - width / 2;
        expect(headOn(env, ahead)).toMatchObject({ deaths: 1 });
      }
    }
  },
);

test('a fast ghost cannot jump over a Pac-Man who stands still', () => {
  const env = start('Patrol', '%  P G%.%', { rules: { ghostSpeed: 3 } });
  expect(play(env, '.').info).toMatchObject({ deaths: 1, caughtAt: 3 });
});

test.each(['Kata', 'Duel'])('under %s rules a refill does not let him through a ghost', (name) => {
  const env = change(start(name, '%P.G %', { rules: { levels: 0 } }), { blinky: [2, 0, 'left'] });
  expect(play(env, 'R').info).toMatchObject({ clears: 1, deaths: 1 });
});

test.each(['Classic', 'Kata', 'Duel'])('under %s rules eyes do not revive under Pac-Man', (name) => {
  const env = change(start(name, '%G P%.%'), { pacman: [2, 0, 'left'], state: 'super', superTime: 4 });
  const steps = [...'L.......'].map((move) => play(env, move).info);
  expect(steps.map(({ ghostsEaten, deaths }) => ghostsEaten + deaths)).toEqual([1, 0, 0, 0, 0, 0, 0, 0]);
  expect(ghostOf(env).mode).toBe('eaten');
});
