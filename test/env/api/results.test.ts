// What `reset` and `step` hand back, and who owns it.
import { INFO_KEYS, envIds, make, makeVec } from '../../../env/index.js';
import { asText, change, play, start } from '../helpers.js';

test('what a single env returned is unchanged by later steps', () => {
  const env = make('PacMan-Small-v0', { observation: 'grid' });
  const kept = [
    env.reset({ seed: 0 }),
    env.step(3),
    env.actionMask(),
    env.state(),
    env.scene(),
    env.snapshot(),
  ];
  const before = asText(kept);
  play(env, 'LLUUU');
  env.reset();
  expect(asText(kept)).toBe(before);
});

test('writing to what a single env returned does not change the game', () => {
  const [env, untouched] = [
    start('Small', null, { observation: 'vector' }),
    start('Small', null, { observation: 'vector' }),
  ];
  env.step(3).observation.fill(9);
  env.actionMask().fill(9);
  env.state().map[2][7].fill(0);
  untouched.step(3);
  expect(asText([env.step(3), env.actionMask()])).toBe(asText([untouched.step(3), untouched.actionMask()]));
});

test.each([false, true])('with copy %s, a batch gives fresh arrays just then', (copy) => {
  const envs = makeVec('PacMan-Small-v0', 2, { copy, autoresetMode: 'same-step', maxSteps: 2 });
  envs.reset({ seed: 0 });
  const first = envs.step([3, 2]);
  const before = asText(first);
  envs.step([3, 2]);
  expect(asText(first) === before).toBe(copy);
});

test.each(envIds())('the info of %s has fixed keys and types', (id) => {
  const env = make(id);
  const types = INFO_KEYS.map((key) => [key, key === 'cleared' ? 'boolean' : 'number']);
  for (const { info } of [env.reset({ seed: 0 }), env.step(1)]) {
    expect(Object.entries(info).map(([key, value]) => [key, typeof value])).toEqual(types);
  }
});

test("the info's events are those of one step", () => {
  const env = start('Kata', '%P.G G.%');
  expect(play(env, 'R').info).toMatchObject({ dotsEaten: 1, deaths: 1, caughtBy: 0, caughtAt: 2 });
  expect(play(env, '.').info).toMatchObject({
    dotsEaten: 0,
    deaths: 0,
    caughtBy: -1,
    caughtAt: -1,
    score: 1,
  });
});

describe('the mask', () => {
  const BEND = `
    %%%%%
    %P .%
    %%%G%
    %%%.%
    %%%%%`;

  test('marks the no-op and each open direction, also after a death', () => {
    const env = start('Classic', BEND, { rules: { ghostSpeed: 0 } });
    const masks = [...'RRD'].map((move) => play(env, move) && env.actionMask().join(''));
    expect(masks).toEqual(['10110', '10011', '10100']);
  });

  test('is for the tile ahead when he is between two', () => {
    const env = change(start('Lonely', BEND), { pacman: [2, 1, 'right'] });
    play(env, '.');
    expect(env.actionMask().join('')).toBe('10011');
  });
});

test('a batch takes its actions from any kind of list', () => {
  const resultOf = (actions) => {
    const envs = makeVec('PacMan-Small-v0', 2);
    envs.reset({ seed: 0 });
    return asText(envs.step(actions));
  };
  const lists = [Uint8Array, Int32Array, Float32Array, Float64Array].map((List) => List.of(2, 3));
  expect(new Set([[2, 3], ...lists].map(resultOf)).size).toBe(1);
  expect(resultOf([3, 2])).not.toBe(resultOf([2, 3]));
});

test('a game is drawn as text or as a picture, alone or in a batch', () => {
  const [env, envs] = [start('Small'), makeVec('PacMan-Small-v0', 2)];
  envs.reset({ seed: [9, 0] });
  play(env, 'LL');
  for (let step = 0; step < 2; step++) envs.step([2, 3]);
  expect(envs.render(1, 'ansi')).toBe(env.render('ansi'));
  expect(envs.render(0, 'ansi')).not.toBe(env.render('ansi'));
  expect(envs.render(1, 'rgb', { tileSize: 4 }).width).toBe(19 * 4);
});
