import {
  make,
  makeParallel,
  parseReplay,
  playReplay,
  recordReplay,
  replayScenes,
  verifyReplay,
} from '../../../env/index.js';
import { asText, change, play, randomActions, refusal, rollout, start } from '../helpers.js';

const OPTIONS = { stickyActions: 0.2, frameSkip: 2, rules: { lives: 9 } };
const ACTIONS = randomActions(0, 30);
const replay = recordReplay({
  envId: 'PacMan-Small-v0',
  options: OPTIONS,
  seed: 2n ** 64n,
  actions: ACTIONS,
});

test('is plain JSON with the id, options, seed and actions', () => {
  expect(parseReplay(`\uFEFF${JSON.stringify(replay)}`)).toEqual(replay);
  expect(replay).toMatchObject({
    version: 1,
    envId: 'PacMan-Small-v0',
    options: OPTIONS,
    seed: '18446744073709551616',
    actions: ACTIONS.join(''),
  });
});

test('plays back the start, and then each step with its reward', () => {
  const env = make('PacMan-Small-v0', OPTIONS);
  env.reset({ seed: 2n ** 64n });
  const [scenes, rewards] = [[env.scene()], [0]];
  for (const action of ACTIONS) {
    rewards.push(env.step(action).reward);
    scenes.push(env.scene());
  }
  expect(asText([...replayScenes(replay)])).toBe(asText(scenes));
  expect([...playReplay(replay)].map(({ reward }) => reward)).toEqual(rewards);
  expect(verifyReplay(replay)).toEqual({ steps: 30, score: env.state().points });
});

test.each([
  ['no seed', (env) => env.reset()],
  ['a mazeId', (env) => env.reset({ seed: 1, mazeId: 6 })],
  ['a state', (env) => change(env, { points: 500 })],
  ['a larger state', (env) => env.reset({ state: start('Classic').state() })],
  ['a snapshot', (env) => play(env, 'LLU') && env.restore(env.snapshot())],
  ['a snapshot with a new seed', (env) => play(env, 'LLU') && env.restore(env.snapshot(), { seed: 4 })],
])('of an episode begun with %s is exact', (_, begin) => {
  const env = start('Procedural', null, OPTIONS);
  begin(env);
  rollout(env, ACTIONS);
  expect([...playReplay(JSON.stringify(env.replay()))].at(-1).env.state()).toEqual(env.state());
});

test.each([[undefined], [['ghost_4']], [['pacman']], [['pacman', 'ghost_1']]])(
  'of a parallel game with players %j is exact',
  (players) => {
    const game = makeParallel('PacMan-Duel-v0', { players });
    game.reset();
    for (let step = 0; step < 20; step++) {
      const actions = randomActions(step, 6);
      game.step(Object.fromEntries(game.agents.map((agent, index) => [agent, actions[index]])));
    }
    expect([...playReplay(game.replay())].at(-1).env.state()).toEqual(game.state());
  },
);

describe('says where it diverged', () => {
  const straight = recordReplay({
    envId: 'PacMan-Cells-v0',
    options: { maze: { text: '%P....%' } },
    seed: 0,
    actions: [2, 2, 2, 2],
  });

  test.each([
    [{ actions: '2232' }, /diverged at step 3 of 4/],
    [{ seed: '1' }, /diverged at step 1 of 4/],
    [{ actions: '22222', checks: `${straight.checks}AA` }, /step 5 of 5: the episode had already ended/],
    [{ hash: '00000000' }, /step 4 of 4: the last state/],
  ])('after %j', (edit, message) => {
    expect(refusal(() => verifyReplay({ ...straight, ...edit }))).toMatch(message);
  });
});

test.each([
  ['cut short', JSON.stringify(replay).slice(0, -9), /not valid JSON.*Is the file whole/],
  ['of something else', '{"name": "x"}', /not a replay/],
  ['that is null', 'null', /not a replay/],
  ['from a newer version', { ...replay, version: 2, actions: [] }, /format 2.*Upgrade pacman-gym/],
  ['with a bad action', { ...replay, actions: '0129' }, /"actions".*digit from 0 to 4/],
  ['with no actions', { ...replay, actions: undefined }, /Missing replay field "actions"/],
  ['with no seed', { ...replay, seed: undefined }, /neither a seed nor a snapshot/],
  ['with checks missing', { ...replay, checks: 'AA' }, /30 actions.*1 checks/],
  ['with a stray ghost action', { ...replay, ghostActions: '1' }, /ghostActions/],
  ['with a bad snapshot', { ...replay, snapshot: 'AAAA' }, /not a snapshot/],
  ['of an unknown id', { ...replay, envId: 'PacMan-Small-v9' }, /Unknown env id/],
  [
    'with a mind that is not registered',
    { ...replay, options: { ghostMinds: 'mine' } },
    /Unknown ghost mind "mine"/,
  ],
])('a replay %s is refused', (_, source, message) => {
  expect(refusal(() => verifyReplay(source))).toMatch(message);
});
