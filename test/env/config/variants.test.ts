import { make, makeParallel, makeVec, recordReplay, registerEnv, verifyReplay } from '../../../env/index.js';
import { asText, hasEnded, idOf, randomActions, refusal, rollout } from '../helpers.js';

const SMALL = idOf('Small');
const VARIANTS = [
  { numGhosts: 1 },
  { rules: { ghostSpeed: 1.1 }, frameSkip: 2, stickyActions: 0.2, maxSteps: 25 },
  { ghostMinds: 'random', rewards: { death: -7 }, terminalOnLifeLoss: true },
];
const BASE = { maze: ['small', 'kata'], rules: { lives: 2 }, rewards: { dot: 1 }, maxSteps: 40 };
const alone = ({ rules, rewards, ...rest }: Record<string, object>, base) => ({
  ...base,
  ...rest,
  rules: { ...base.rules, ...rules },
  rewards: { ...base.rewards, ...rewards },
});
const batchOf = (count, options = {}) => makeVec(SMALL, count, { ...BASE, variants: VARIANTS, ...options });

test.each(['features', 'grid', 'local', 'pixels'])(
  'each episode is the very game of an env with its options, seen as %s',
  (observation) => {
    const base = { ...BASE, observation, frameStack: 2 };
    const envs = batchOf(1, base);
    const seen = new Set();
    let step = envs.reset({ seed: 1 });
    for (let episode = 0; episode < 12; episode++) {
      const variantId = step.infos.variantId[0];
      seen.add(`${variantId} ${step.infos.mazeId[0]}`);
      const env = make(SMALL, alone(VARIANTS[variantId], base));
      expect(asText(env.reset({ seed: envs.episodeSeed(0) }).observation)).toBe(asText(step.observations));
      for (const action of randomActions(episode, 99)) {
        const one = env.step(action);
        step = envs.step([action]);
        expect(asText([step.observations, step.rewards[0], step.terminated[0], step.truncated[0]])).toBe(
          asText([one.observation, one.reward, +one.terminated, +one.truncated]),
        );
        if (hasEnded(one)) break;
      }
      step = envs.step([0]);
    }
    expect(seen.size).toBeGreaterThan(3);
  },
);

test('variants are drawn evenly, whatever the maze', () => {
  const { infos } = batchOf(1200, { observation: 'local' }).reset({ seed: 0 });
  const counts = Array(6).fill(0);
  infos.variantId.forEach((variantId, game) => counts[2 * variantId + infos.mazeId[game]]++);
  for (const count of counts) expect(Math.abs(count - 200)).toBeLessThan(50);
  expect(make(SMALL).reset().info).not.toHaveProperty('variantId');
});

describe('setNextEpisodes', () => {
  const idsOf = ({ infos }) => [[...infos.variantId], [...infos.mazeId]];

  test.each(['next-step', 'same-step'])(
    'holds for one %s autoreset, and leaves the other games alone',
    (autoresetMode) => {
      const [envs, plain] = [0, 1].map(() =>
        batchOf(3, { autoresetMode, maxSteps: 1, variants: [{}, {}, { numGhosts: 0 }] }),
      );
      const both = (call) => [envs, plain].map((each) => idsOf(call(each)));
      const nextEpisode = (each) => (
        autoresetMode === 'next-step' && each.step([0, 0, 0]),
        each.step([0, 0, 0])
      );
      both((each) => each.reset({ seed: 4 }));
      for (const id of [0, 1]) {
        envs.setNextEpisodes({ games: [2, 0], variantIds: [2 * id, null] });
        envs.setNextEpisodes({ games: Int32Array.of(2, 0), mazeIds: [id, 1 - id] });
        const [chosen, [variantIds, mazeIds]] = both(nextEpisode);
        expect(chosen).toEqual([
          [variantIds[0], variantIds[1], 2 * id],
          [1 - id, mazeIds[1], id],
        ]);
        const [after, drawn] = both(nextEpisode);
        expect(after).toEqual(drawn);
      }
    },
  );

  test("holds for a reset, gives way to the reset's own choice, and travels in a snapshot", () => {
    const [envs, copy] = [batchOf(2), batchOf(2)];
    envs.reset({ seed: 0 });
    envs.setNextEpisodes({ variantIds: [2, 1], mazeIds: [1, 1] });
    copy.restore(envs.snapshot());
    expect(idsOf(envs.reset({ seed: 9 }))).toEqual([
      [2, 1],
      [1, 1],
    ]);
    expect(idsOf(copy.reset({ mazeId: 0 }))).toEqual([
      [2, 1],
      [0, 0],
    ]);
  });

  test.each([
    [{ games: [0, 1], variantIds: [0, 3] }, /variantId 3.*0 to 2/],
    [{ games: [0, 1], mazeIds: [0, 2] }, /mazeId 2/],
    [{ games: [0, 2], mazeIds: [0, 0] }, /no game 2/],
    [{ games: [0, 0], mazeIds: [0, 1] }, /twice/],
    [{ games: [0], mazeIds: [0, 1] }, /2 ids for 1 games/],
    [{ games: [0] }, /nothing to set/],
    [{ games: 0, mazeIds: [0] }, /"games".*list/],
    [{ variantId: [0, 0] }, /Did you mean "variantIds"/],
  ])('refuses %j, and sets nothing', (next, message) => {
    const envs = batchOf(2);
    envs.reset({ seed: 0 });
    const before = envs.snapshot();
    expect(refusal(() => envs.setNextEpisodes(next))).toMatch(message);
    expect(envs.snapshot()).toEqual(before);
  });
});

test('a snapshot carries its variant, to an env with that variant or with just those options', () => {
  const env = make(SMALL, { ...BASE, variants: VARIANTS });
  env.reset({ seed: 0, variantId: 1 });
  env.step(2);
  const saved = env.snapshot();
  const future = (each) =>
    asText(rollout(each, randomActions(0, 99)).map(({ observation, reward }) => [observation, reward]));
  const others = [
    make(SMALL, { ...BASE, variants: VARIANTS.slice(1) }),
    make(SMALL, alone(VARIANTS[1], BASE)),
  ];
  expect(others.map((other) => other.restore(saved).info.variantId)).toEqual([0, undefined]);
  expect(others.map(future)).toEqual(Array(2).fill(future(env)));
  expect(refusal(() => make(SMALL, BASE).restore(saved))).toMatch(/other rules, ghosts or mazes/);
});

test.each([0, 1, 2])('a replay carries variant %i, with a given state too', (variantId) => {
  const options = { ...BASE, variants: VARIANTS };
  const env = make(SMALL, options);
  for (const state of [
    undefined,
    { pacman: [0, 0, 'right'], blinky: [3, 0, 'left'], pinky: [3, 0, 'left'], map: [4, 1, [[1, 2, 2, 2]]] },
  ]) {
    env.reset({ seed: 0, variantId, state });
    const { length } = rollout(env, randomActions(1, 99));
    expect(verifyReplay(JSON.stringify(env.replay()))).toEqual({ steps: length, score: env.state().points });
    expect(env.restore(env.snapshot()).info.variantId).toBe(variantId);
  }
  expect(recordReplay({ envId: SMALL, options, seed: 0, variantId, actions: [] }).variantId).toBe(variantId);
});

test('a ghost that a variant lacks stays an agent, with nothing to do', () => {
  const game = makeParallel(SMALL, { variants: [{ numGhosts: 1, ghostRewards: { step: 2 } }, {}] });
  game.reset({ seed: 0, variantId: 0 });
  expect(game.step({ ghost_1: 1 }).rewards).toEqual({
    pacman: expect.any(Number),
    ghost_0: expect.closeTo(2, 1),
    ghost_1: 0,
  });
  expect([...game.actionMask('ghost_1')]).toEqual([1, 0, 0, 0, 0]);
});

test.each([
  [
    { observation: 'vector', variants: [{}, { frameSkip: 2 }, { numGhosts: 1 }] },
    /variants\[0\] and variants\[2\].*\[\d+\] and \[\d+\]/,
  ],
  [{ variants: [{ observation: 'grid' }, {}] }, /variants\[0\] and variants\[1\]/],
  [{ variants: [{}, { maze: 'kata' }] }, /variants\[1\]: maze cannot differ/],
  [{ variants: [{}, { rules: { live: 1 } }] }, /variants\[1\].*Did you mean "lives"/],
  [{ variants: [{ ghostRewards: {} }] }, /variants\[0\]: Unknown option "ghostRewards"/],
  [{ variants: [] }, /"variants"/],
  [{ variants: [{}, {}], observation: 'discrete' }, /variant changes between episodes/],
])('%j is refused', (options, message) => {
  expect(refusal(() => makeVec(SMALL, 2, options))).toMatch(message);
});

test.each([{ observation: 'grid' }, { frameStack: 2 }])('a variant may not set %j, even alone', (variant) => {
  expect(refusal(() => make(SMALL, { variants: [variant] }))).toMatch(/variants\[0\].*beside variants/);
});

test("an option that is given goes over an id's variants", () => {
  const variants = [{ numGhosts: 1, rules: { lives: 1, ghostSpeed: 0.5 } }, { frameSkip: 2 }];
  registerEnv('Varied-v0', { base: SMALL, options: { variants } });
  const env = make('Varied-v0', { numGhosts: 2, rules: { lives: 5 } });
  expect(env.reset({ variantId: 0 }).info.lives).toBe(5);
  expect(env.options.variants).toEqual([{ numGhosts: 2, rules: { lives: 5, ghostSpeed: 0.5 } }, variants[1]]);
});

test("the second player's ghost comes after the variants' ghosts", () => {
  const players = ['pacman', 'ghost_2'];
  const variants = [{ numGhosts: 2, ghostMinds: ['random', 'random', 'random'] }];
  expect(makeParallel(idOf('Duel'), { players, variants }).agents).toEqual(players);
});

test('a replay holds the choice of its episode that came with a snapshot', () => {
  const envs = batchOf(1);
  const { infos } = envs.reset({ seed: 0 });
  const choice = { variantId: (infos.variantId[0] + 1) % 3, mazeId: 1 - infos.mazeId[0] };
  envs.setNextEpisodes({ variantIds: [choice.variantId], mazeIds: [choice.mazeId] });
  const env = make(SMALL, envs.options);
  env.restore(envs.snapshot(0));
  expect(env.reset({ seed: 0 }).info).toMatchObject(choice);
  env.step(2);
  expect(verifyReplay(env.replay()).steps).toBe(1);
});

test('a snapshot finds its variant in another order, among those with the same rules', () => {
  const variants = [{ frameSkip: 4 }, { rewards: { dot: 2 } }, {}];
  const [env, other] = [variants, variants.toReversed()].map((variants) => make(SMALL, { variants }));
  for (const variantId of [0, 1, 2]) {
    env.reset({ variantId });
    expect(other.restore(env.snapshot()).info.variantId).toBe(2 - variantId);
  }
});
