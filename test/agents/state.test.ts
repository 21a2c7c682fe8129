import { evaluate, makeFor, playEpisode } from '../../agents/browser.js';
import { solve } from '../../agents/solve/solve.js';

const SMALL = 'PacMan-Small-v0';

/** Its move depends on all its earlier moves, so a state that is shared, stale or lost changes the game. */
function move(state, mask) {
  const open = [1, 2, 3, 4].filter((action) => mask[action]);
  state.hash = (state.hash * 31 + open.length + state.steps++) % 1009;
  return open[state.hash % open.length];
}
const recurrent = {
  name: 'recurrent',
  initialState: () => ({ steps: 0, hash: 1 }),
  act: ({ state, actionMask }) => move(state, actionMask),
};
const batched = {
  ...recurrent,
  actAll: ({ states, actionMasks }) => states.map((state, row) => move(state, actionMasks.subarray(5 * row))),
};

test('each episode has one state of its own, from its first step to its last', async () => {
  const states = [];
  const initialState = () => states[states.push(recurrent.initialState()) - 1];
  const { episodes } = await evaluate({ ...batched, initialState }, SMALL, { episodes: 7, batchSize: 3 });
  const ascending = (items) => items.map(({ steps }) => steps).sort((a, b) => a - b);
  expect(ascending(states)).toEqual(ascending(episodes));
});

test('an agent with memory plays the same games alone, in any batch, and when it is watched', async () => {
  const alone = await evaluate(recurrent, SMALL, { episodes: 7 });
  expect(await evaluate(recurrent, SMALL, { episodes: 7, batchSize: 3 })).toEqual(alone);
  expect(await evaluate(batched, SMALL, { episodes: 7, batchSize: 3 })).toEqual(alone);

  const env = makeFor(recurrent, SMALL);
  for (const episode of [5, 6]) {
    let steps = 0;
    for await (const { turn } of playEpisode(recurrent, env, `eval/0/${episode}`))
      expect(turn.state.steps).toBe(steps++);
    expect([steps - 1, env.scene().score]).toEqual([
      alone.episodes[episode].steps,
      alone.episodes[episode].score,
    ]);
  }
});

const shared = { steps: 0, hash: 1 };

test.each([
  ['a number', { initialState: () => 0 }, /must return an object.*not 0/],
  ['a promise', { initialState: async () => ({}) }, /not a promise/],
  ['shared', { initialState: () => shared }, /state of another episode/],
  ['replaced', { act: (turn) => (turn.state = 0) }, /read only property 'state'/],
  ['replaced in a batch', { actAll: ({ states }) => (states[0] = 0) }, /read only property '0'/],
])('a state that is %s is refused, since it would be lost or mixed up', async (_, change, message) => {
  await expect(evaluate({ ...recurrent, ...change }, SMALL, { episodes: 2 })).rejects.toThrow(message);
});

test('an agent with memory has no exact value', async () => {
  await expect(solve().exactValue(recurrent)).rejects.toThrow('"recurrent" has memory');
});
