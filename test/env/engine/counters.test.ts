import { change, play, start } from '../helpers.js';
import { Field } from '../../../env/engine/state.js';

const MOST = 2 ** 31 - 1;
const CORRIDOR = '%%%%%\n%P..%\n%%%%%';

test.each([
  [100_000, MOST],
  [-100_000, -MOST],
])('with %i points a dot the score stops at %i, and the reward goes on', (dotScore, limit) => {
  const env = start('Classic', CORRIDOR, {
    rewards: 'score',
    maxSteps: 1e6,
    rules: { dotScore, levels: 0, fruitTicks: 0 },
  });
  change(env, { points: Math.sign(dotScore) * 1e9, lives: 1 });
  const steps = Array.from({ length: 12_000 }, () => env.step(2));
  expect(new Set(steps.map(({ reward }) => reward))).toEqual(new Set([dotScore]));
  expect(steps.at(-1).info).toMatchObject({ score: limit, lives: 1 });
});

test('the tick, level and clears stop too', () => {
  const env = start('Classic', CORRIDOR, { rules: { levels: 0 } });
  for (const field of [Field.Tick, Field.Level, Field.Clears]) env.game().state[field] = MOST;
  expect(play(env, 'RR').info).toMatchObject({ level: MOST, cleared: true });
  expect(env.state().details.tick).toBe(MOST);
});

test.each([
  ['Classic', { startLevel: 1 }, 45],
  ['Classic', { startLevel: 5 }, 15],
  ['Classic', { startLevel: 19 }, 0],
  ['Classic', { frightTicks: 7 }, 7],
  ['Kata', {}, 10],
  ['Duel', {}, 50],
  ['Berkeley', {}, 40],
])("a 'super' start under %s rules with %j lasts %i ticks, as a power pellet would", (name, rules, ticks) => {
  const env = change(start(name, null, { rules }), { state: 'super', superTime: undefined });
  expect(env.state().superTime).toBe(ticks);
});
