import { builtInAgent, crossPlay, evaluate, renderReport, type Results } from '../../agents/index.js';
import { createResults } from '../../evaluation/results.js';

let base: Results;
beforeAll(
  async () => void (base = await evaluate(builtInAgent('random'), 'PacMan-Tiny-v0', { episodes: 1 })),
);

/** 200 games, of which every other loses `lives`, and the rest `extra` more. */
function played(name: string, ghosts: Results['ghosts'], lives: number, extra = 2): Results {
  const episodes = Array.from({ length: 200 }, (_, k) => ({
    ...base.episodes[0],
    deaths: new Array(lives + (k % 2) * extra).fill({ ghost: 0, x: 1, y: 1 }),
  }));
  return createResults({ ...base, name, ghosts, episodes });
}

test('a difference between teams is not paired, though the seeds are the same', () => {
  const { matchups } = crossPlay([played('a', undefined, 0), played('a', { name: 'x' }, 1)]);
  expect(matchups.map(({ catches }) => catches.value)).toEqual([1, 2]);
  expect(matchups[0].extraCatches).toBeNull();
  // Paired, every game would differ by exactly 1. Apart, each mean has a variance of 1 / 200.
  const radius = 1.96 * Math.sqrt(2 / 200);
  expect(matchups[1].extraCatches).toEqual({
    value: 1,
    ci95: [expect.closeTo(1 - radius, 1.3), expect.closeTo(1 + radius, 1.3)],
  });
});

test('teams of one name are told apart, and a matchup that was not played is left out', () => {
  const [one, other] = ['1', '2'].map((fingerprint) => ({ name: '<x>', fingerprint }));
  const all = [played('a', one, 0), played('a', other, 1), played('b', other, 0, 0)];
  expect(crossPlay(all)).toMatchObject({
    pacmen: ['a', 'b'],
    teams: ['<x> (1)', '<x> (2)'],
    matchups: [{}, { pacman: 'a', ghosts: '<x> (2)' }, { pacman: 'b', extraCatches: null }],
  });
  const page = renderReport(all);
  expect(page.match(/--heat: [\d.]+|not played/g).slice(-4)).toEqual([
    '--heat: 0.5',
    '--heat: 1',
    'not played',
    '--heat: 0',
  ]);
  expect(page).not.toContain('<x>');
});

test('other games are refused', () => {
  expect(() => crossPlay([played('a', undefined, 0), { ...played('a', { name: 'x' }, 0), seed: 1 }])).toThrow(
    'differ in seed',
  );
  expect(() => crossPlay([])).toThrow('crossPlay takes a list');
});
