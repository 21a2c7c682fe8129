import { compareResults, evaluate } from '../../agents/browser.js';
import { registerEnv } from '../../env/index.js';

const idle = { name: 'idle', act: () => 0 };
const register = (options, base = 'PacMan-Procedural-v0') =>
  registerEnv('Mine-v0', { base, options: { maxSteps: 2, ...options } });
const play = (options = {}, agent = idle) => evaluate(agent, 'Mine-v0', { episodes: 12, options });

test.each([
  [{ mazeCount: 2 }, {}, 'test', 12],
  [{ split: 'train', mazeCount: 2 }, {}, 'test', 12],
  [{ mazeCount: 2 }, { split: 'train' }, 'train', 2],
  [{ split: 'test', mazeCount: 2 }, {}, 'test', 2],
  [{ maze: 'small' }, {}, null, 1],
  [{ maze: 'small' }, { width: 21 }, 'test', 12],
])(
  'an id registered with %j and given %j plays the pool %s, and %d mazes of it',
  async (presets, options, pool, mazes) => {
    register(presets);
    const results = await play(options);
    expect([results.pool, new Set(results.episodes.map(({ mazeId }) => mazeId)).size]).toEqual([pool, mazes]);
    expect(await play(results.options)).toEqual(results);
  },
);

test('results from before an id was registered anew are not paired with later ones', async () => {
  register({});
  const before = await play();
  register({ numGhosts: 1 });
  const after = await play();
  expect(() => compareResults(before, after)).toThrow('"numGhosts"');
});

test("a trained agent keeps its own observation, and any other gets the id's", async () => {
  register({ observation: 'grid', frameStack: 2 }, 'PacMan-Small-v0');
  expect((await play()).options).toMatchObject({ observation: 'grid', frameStack: 2 });
  const trained = { ...idle, envId: 'PacMan-Classic-v0', envOptions: {} };
  expect((await play({}, trained)).options).toMatchObject({ observation: 'features', frameStack: 1 });
});
