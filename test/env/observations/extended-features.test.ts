import assert from 'node:assert/strict';
import { make, makeParallel } from '../../../env/index.js';
import { change, hasEnded, idOf, moveToFood, play, refusal, start } from '../helpers.js';
import { forAllGames } from '../random-games.js';

const observation = { type: 'features', extended: true } as const;
const nearness = (steps: number) => 3 / (2 + steps);

function featuresOf(env) {
  const values = env.restore(env.snapshot()).observation;
  return Object.fromEntries(env.observationSpace.names.map((name, index) => [name, values[index]]));
}

const about = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 5)]));

forAllGames('they follow the standard ones, and only read the state', 5, (name, game) => {
  const makeWith = (options) => make(idOf(name), { maze: { text: game.text }, ...options });
  const [standard, extended] = [makeWith({}), makeWith({ observation })];
  for (const env of [standard, extended]) env.reset({ seed: game.seed });
  let values;
  for (const action of game.actions.slice(0, 20)) {
    const step = standard.step(action);
    values = extended.step(action).observation;
    assert.deepEqual(values.slice(0, step.observation.length), step.observation);
    assert.deepEqual(extended.game().state, standard.game().state);
    assert.ok(values.every((value) => value >= 0 && value <= 1));
    if (hasEnded(step)) return;
  }
  assert.deepEqual(makeWith({ observation }).restore(extended.snapshot()).observation, values);
});

describe('a zone', () => {
  const FORK = `
    %%%%%%%%%%%%%%%%
    %o. P  .      G%
    %%%%%% %%%%%%% %
    %G             %
    %%%%%%%%%%%%%%%%`;
  const placed = (fields) => featuresOf(change(start('Kata', FORK, { observation, numGhosts: 1 }), fields));

  test('holds the tiles that Pac-Man reaches first, and their food', () => {
    // The junctions below and beside Pac-Man are 4 and 2 steps from him, and 10 and 8 from the ghost.
    expect(placed({ blinky: [14, 1, 'left'] })).toMatchObject(
      about({
        'left.zoneTiles': Math.sqrt(3 / 128),
        'left.zoneJunctions': 0,
        'left.zoneReach': 3 / 32,
        'left.zoneDots': 1 / 32,
        'left.zoneDot': nearness(2),
        'left.zonePellet': (1 + nearness(3)) / 2,
        'left.bestForFood': 1,
        'right.zoneJunctions': Math.sqrt(2 / 12),
        'right.zoneDepth': 4 / 32,
        'right.zoneDot': nearness(3),
        'right.zonePellet': 0,
        'right.bestForFood': 0,
        'best.zoneDepth': 4 / 32,
        'up.zoneTiles': 0,
      }),
    );
  });

  test('is empty where a ghost is about to step', () => {
    expect(placed({ blinky: [6, 1, 'left'] })).toMatchObject({ 'right.zoneTiles': 0, 'right.zoneDot': 0 });
  });

  test('reaches past a frightened ghost for as long as the fright lasts', () => {
    const zoneDot = (superTime) =>
      placed({ blinky: [6, 1, 'left'], state: 'super', superTime })['right.zoneDot'];
    expect([zoneDot(10), zoneDot(2)]).toEqual([expect.closeTo(nearness(3), 5), 0]);
  });

  test('of a ghost that is going away counts its way round', () => {
    expect(placed({ blinky: [8, 1, 'right'] })).toMatchObject(
      about({ 'ghost_0.near': 1 - 4 / 32, 'ghost_0.coming': 1 - 20 / 32, 'right.hunterCrowd': 28 / 32 / 3 }),
    );
  });
});

describe('under classic rules, the forecast', () => {
  // Blinky, who is at a junction, can come along the top or go down and round.
  const LOOP = `
    %%%%%%%%%%%%%%
    %.  P      G %
    % %%%%%%%%% %%
    %           %%
    %%%%%%%%%%%%%%`;
  const looped = (name: string, options = {}, seed = 0) =>
    change(start(name, LOOP, { observation, ...options }), { blinky: [11, 1, 'left'] }, seed);
  const chasing = { rules: { scatterTicks: 0 } };

  test('sends a hunter towards its target, where other rules fear every turn', () => {
    const leftReach = (env) => Math.round(32 * featuresOf(env)['left.zoneReach']);
    expect(leftReach(looped('Kata'))).toBe(8);
    expect(leftReach(looped('Classic', chasing))).toBeGreaterThan(14);
  });

  test('tells nothing of the turns that chance has in store', () => {
    const options = { ...chasing, ghostMinds: 'random' };
    for (const seed of [1, 2, 3])
      expect(featuresOf(looped('Classic', options, seed))).toEqual(featuresOf(looped('Classic', chasing)));
  });
});

test('while a fruit is out, the best way for food leads to it', () => {
  const env = start('Arcade', null, { observation, numGhosts: 0 });
  while (!env.state().details.fruit) play(env, moveToFood(env.state()));
  expect(featuresOf(env).fruitLeft).toBeCloseTo(71 / 75);
  let fruitEaten = 0;
  while (env.state().details.fruit) {
    const features = featuresOf(env);
    const ways = ['up', 'right', 'left', 'down'];
    fruitEaten += env.step(1 + ways.findIndex((way) => features[`${way}.bestForFood`])).info.fruitEaten;
  }
  expect(fruitEaten).toBe(1);
});

test('the facts about the whole game say what a power pellet would bring', () => {
  const env = start('Classic', '%Poo.      G%', { observation, rules: { startLevel: 5 } });
  expect(featuresOf(env)).toMatchObject(
    about({
      x: 1 / 13,
      level: 5 / 21,
      lives: 3 / 5,
      pelletsLeft: 2 / 4,
      pelletFright: 15 / 50,
      inReach: (1 - 10 / 15) / 4,
      'ghost_0.frightened': 0,
    }),
  );
  play(env, 'R');
  expect(featuresOf(env)).toMatchObject({ pelletsLeft: 1 / 4, 'ghost_0.frightened': 1, ghostChain: 0 });
});

test("only Pac-Man's features are extended", () => {
  const game = makeParallel('PacMan-Classic-v0', { observation });
  expect(['pacman', 'ghost_0'].map((agent) => game.observationSpace(agent).shape)).toEqual([[131], [30]]);
});

test('a setting that is no boolean is refused', () => {
  const options = { observation: { type: 'features', extended: 'yes' } };
  expect(refusal(() => make('PacMan-Classic-v0', options))).toContain('observation.extended');
});
