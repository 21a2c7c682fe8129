import { createRandom, make, makeVec } from '../../../env/index.js';
import { asText, randomActions, refusal, rollout } from '../helpers.js';

// Its ghosts are random, so any two streams of chance soon differ.
const ID = 'PacMan-Berkeley-v0';
const ACTIONS = Array(15).fill(0);

function gameOf(seed?) {
  const env = make(ID);
  env.reset({ seed });
  rollout(env, ACTIONS);
  return env.replay().checks;
}

const seedOf = (seed) => {
  const env = make(ID);
  env.reset({ seed });
  return env.episodeSeed();
};
const seedsIn = (envs) => Array.from({ length: envs.numEnvs }, (_, slot) => envs.episodeSeed(slot));

const ODD_SEEDS = [
  0,
  1,
  11,
  111,
  12,
  1212,
  2 ** 31,
  2 ** 32,
  2n ** 53n,
  2n ** 53n + 1n,
  2n ** 64n - 1n,
  '',
  'a',
  'aa',
  'š',
  '\\353;',
];

test('odd seeds work, and differ', () => {
  expect(new Set(ODD_SEEDS.map(gameOf)).size).toBe(ODD_SEEDS.length);
  expect(new Set(ODD_SEEDS.map((seed) => createRandom(seed)())).size).toBe(ODD_SEEDS.length);
});

test('a number, a bigint and their decimal text give one game', () => {
  expect([gameOf(42n), gameOf('42')]).toEqual([gameOf(42), gameOf(42)]);
});

test('with no seed, games differ', () => {
  expect(gameOf()).not.toBe(gameOf());
});

test.each([-1, 1.5, NaN, Infinity, 2 ** 53, -1n, true, {}])('%p is refused as a seed', (seed) => {
  expect(refusal(() => gameOf(seed))).toMatch(/^Bad seed.*non-negative integer/);
});

test('successive episodes differ, and follow from the seed however they were played', () => {
  const episodesWith = (actions) => {
    const env = make(ID);
    env.reset({ seed: 3 });
    return Array.from({ length: 5 }, () => rollout(env, actions) && env.reset() && env.episodeSeed());
  };
  expect(new Set(episodesWith([])).size).toBe(5);
  expect(episodesWith(randomActions(0, 9))).toEqual(episodesWith([]));
});

test.each([
  [7, [7, 8, 9]],
  [2n ** 64n - 1n, [2n ** 64n - 1n, 2n ** 64n, 2n ** 64n + 1n]],
  [Number.MAX_SAFE_INTEGER, [2n ** 53n - 1n, 2n ** 53n, 2n ** 53n + 1n]],
  ['train/0', ['train/0/0', 'train/0/1', 'train/0/2']],
  [
    [5, 'a', 5],
    [5, 'a', 5],
  ],
])('a batch seeded with %p has the games %p', (seed, seeds) => {
  const envs = makeVec(ID, 3);
  envs.reset({ seed });
  expect(seedsIn(envs)).toEqual(seeds.map(seedOf));
});

test('null in a list of seeds goes on from that game’s last', () => {
  const [envs, env] = [makeVec(ID, 2), make(ID)];
  envs.reset({ seed: 0 });
  envs.reset({ seed: [null, 9] });
  env.reset({ seed: 0 });
  env.reset();
  expect(seedsIn(envs)).toEqual([env.episodeSeed(), seedOf(9)]);
});

test.each(['next-step', 'same-step'] as const)(
  'episodeSeed plays again an episode that a %s autoreset began',
  (autoresetMode) => {
    const options = { maxSteps: 30, stickyActions: 0.3, observation: 'vector' } as const;
    const envs = makeVec('PacMan-Procedural-v0', 2, { ...options, autoresetMode });
    envs.reset();
    const first = envs.episodeSeed(1);
    while (envs.episodeSeed(1) === first) envs.step([0, 0]);
    const seed = envs.episodeSeed(1);
    const actions = randomActions(0, 12);
    for (const action of actions) envs.step([0, action]);

    const env = make('PacMan-Procedural-v0', options);
    env.reset({ seed });
    rollout(env, actions);
    expect(asText(env.snapshot())).toBe(asText(envs.snapshot(1)));
    envs.reset({ seed, mask: [true, false] });
    expect(envs.episodeSeed(0)).toBe(seed);
  },
);

test('nothing calls Math.random once a seed is given', () => {
  const spy = jest.spyOn(Math, 'random');
  const env = make('PacMan-Procedural-v0', { stickyActions: 0.5 });
  env.reset({ seed: 0 });
  rollout(env, ACTIONS);
  env.reset();
  expect(spy).not.toHaveBeenCalled();
  spy.mockRestore();
});
