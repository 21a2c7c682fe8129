// Each mistake gets an error that names the cause and the fix, and changes nothing.
import { describeEnv, make, makeParallel, makeVec } from '../../../env/index.js';
import { asText, play, refusal, start } from '../helpers.js';

const ID = 'PacMan-Small-v0';

test.each([make, describeEnv, makeParallel, (id) => makeVec(id, 1)])(
  'an unknown id gets the nearest (%#)',
  (maker) => {
    expect(refusal(() => maker('Pacman-Clasic-v0'))).toMatch(
      /^Unknown env id "Pacman-Clasic-v0". Did you mean "PacMan-Classic-v0"/,
    );
    expect(refusal(() => maker(undefined))).toMatch(/Choose from: PacMan-Classic-v0/);
  },
);

test.each([
  [{ frame_skip: 2 }, /Unknown option "frame_skip". Did you mean "frameSkip"/],
  [{ difficulty: 'hard' }, /Unknown option "difficulty"/],
  [{ autoresetMode: 'disabled' }, /Unknown option "autoresetMode"/],
  [{ frameSkip: 0 }, /"frameSkip": 0.*>=1/],
  [{ frameSkip: '2' }, /"frameSkip": "2". Expected number/],
  [{ stickyActions: NaN }, /"stickyActions": NaN/],
  [{ maxSteps: Infinity }, /"maxSteps": Infinity/],
  [{ observation: 'gird' }, /"gird". Did you mean "grid"/],
  [{ observation: { type: 'local', raduis: 2 } }, /"observation.raduis". Did you mean "radius"/],
  [{ observation: { type: 'grid', channels: 'frist' } }, /Did you mean "first"/],
  [{ observation: { radius: 2 } }, /observation.*Choose from: features/],
  [{ observation: 'discrete' }, /cannot number.*PacMan-Tiny-v0/],
  [{ maze: 'smal' }, /"smal". Did you mean "small"/],
  [{ maze: 'mine.lay' }, /Give your own maze as \{ text \}/],
  [{ maze: [] }, /"maze".*>=1/],
  [{ maze: { text: '%..%' } }, /no Pac-Man/],
  [{ maze: { text: '%P.%', format: 'lya' } }, /Did you mean "lay"/],
  [{ rewards: { dots: 1 } }, /"rewards.dots". Did you mean "dot"/],
  [{ rewards: { dot: Infinity } }, /"rewards.dot": Infinity/],
  [{ rewards: 'scores' }, /Did you mean "score"/],
  [{ rules: { life: 1 } }, /"rules.life". Did you mean "lives"/],
  [{ rules: { lives: 0 } }, /"rules.lives": 0.*>=1/],
  [{ rules: { ticksPerTile: 2 } }, /Unknown option "rules.ticksPerTile"/],
  [{ rules: 3 }, /"rules": 3. Expected object/],
  [{ numGhosts: 3 }, /numGhosts is 3, but this game has 2/],
  [{ ghostMinds: 'blinkey' }, /"blinkey". Did you mean "blinky"/],
  [{ ghostMinds: ['random'] }, /lists 1 minds, but the game has 2 ghosts/],
  [null, /Bad options: null. Expected object/],
])('the options %j are refused', (options, message) => {
  expect(refusal(() => make(ID, options))).toMatch(message);
});

test.each([
  [() => make('PacMan-Procedural-v0', { split: 'valid' }), /"split".*train, test/],
  [
    () => make('PacMan-Procedural-v0', { maze: 'small', mazeCount: 2 }),
    /maze and mazeCount cannot be used together/,
  ],
  [() => make('PacMan-Lonely-v0', { width: 1, height: 2 }), /no room.*Make it larger/],
  [() => make('PacMan-Lonely-v0', { width: 1025 }), /"width": 1025.*<=1024/],
  [() => make('PacMan-Tiny-v0', { observation: 'discrete', frameStack: 2 }), /Leave frameStack at 1/],
  [() => makeVec(ID, 0), /number of games: 0. Use a whole number/],
  [() => makeVec(ID, 1.5), /number of games: 1.5/],
  [() => makeVec(ID, 2, { autoresetMode: 'same_step' }), /Did you mean "same-step"/],
  [() => makeParallel(ID, { players: ['ghost_2'] }), /Unknown player "ghost_2".*pacman, ghost_0, ghost_1/],
  [() => makeParallel(ID, { ghostRewards: { cach: 1 } }), /"ghostRewards.cach". Did you mean "catch"/],
])('%s is refused', (act, message) => {
  expect(refusal(act)).toMatch(message);
});

test('before a reset, everything asks for one', () => {
  const [env, envs, game] = [make(ID), makeVec(ID, 2), makeParallel(ID)];
  const calls = [
    ...['step', 'state', 'scene', 'snapshot', 'actionMask', 'episodeSeed', 'replay'].map(
      (name) => () => env[name](0),
    ),
    ...['state', 'snapshot', 'episodeSeed'].map((name) => () => envs[name](0)),
    () => envs.step([0, 0]),
    () => game.step({}),
  ];
  for (const call of calls) expect(refusal(call)).toMatch(/has not been reset. Call reset\(\) first/);
  envs.reset({ mask: [1, 0] });
  expect(refusal(() => envs.step([0, 0]))).toMatch(/^Game 1 has not been reset/);
});

/** The message of a refused call, which must leave the env as it was. */
function harmlessRefusal(env, act: () => unknown) {
  const record = () => asText([env.snapshot(), env.replay?.()]);
  const before = record();
  const message = refusal(act);
  expect(record()).toBe(before);
  return message;
}

const BAD_ACTIONS = [5, -1, 1.5, NaN, 256, 2 ** 32 + 1, '1', null, undefined, true, 1n];

describe('a single env', () => {
  const env = start('Small', null, { observation: 'grid' });
  play(env, 'LL');
  const state = env.state();

  test.each(BAD_ACTIONS)('refuses the action %p', (action) => {
    expect(harmlessRefusal(env, () => env.step(action))).toMatch(
      /^Bad action: .*0 noop, 1 up, 2 right, 3 left, 4 down/,
    );
  });

  test.each([
    ['a bare seed', 0, /such as \{ seed: 0 \}/],
    ['a misspelt key', { sead: 0 }, /Did you mean "seed"/],
    ['a bad seed', { seed: -1, state }, /Bad seed/],
    ['another maze', { mazeId: 1 }, /mazeId 1 is not one of/],
    ['a maze and a state', { mazeId: 0, state }, /not both/],
    ['no state', { state: null }, /Expected object/],
    ['Pac-Man in a wall', { state: { ...state, pacman: [0, 0, 'up'] } }, /"pacman" is in a wall/],
    ['a ghost off the map', { state: { ...state, blinky: [99, 0, 'up'] } }, /blinky/],
    ['a bad heading', { state: { ...state, pacman: [1, 1, 'lft'] } }, /Did you mean "left"/],
    ['no lives', { state: { ...state, lives: 0 } }, /Set "lives" to 1 or more/],
    ['bad points', { state: { ...state, points: 0.5 } }, /"points": 0.5/],
    ['super with no time', { state: { ...state, state: 'super' } }, /superTime of 0/],
    ['a maze too large to observe', { state: start('Classic').state() }, /does not fit.*Use "features"/],
  ])('refuses a reset with %s', (_, options, message) => {
    expect(harmlessRefusal(env, () => env.reset(options))).toMatch(message);
  });

  test('refuses an unknown render mode', () => {
    expect(refusal(() => env.render('rgb_array'))).toMatch(/Did you mean "rgb"/);
  });

  test.each([
    ['terminated', '%P.%'],
    ['truncated', '%P..%'],
  ])('refuses a step once %s', (ending, drawing) => {
    const ended = start('Cells', drawing, { maxSteps: 1 });
    play(ended, 'R');
    expect(harmlessRefusal(ended, () => ended.step(0))).toContain(`(${ending}). Call reset() first`);
  });
});

describe('a batch', () => {
  const envs = makeVec(ID, 3);
  envs.reset({ seed: 0 });

  test.each(BAD_ACTIONS)('refuses the action %p for its last game', (action) => {
    expect(harmlessRefusal(envs, () => envs.step([3, 3, action]))).toMatch(/^Bad action for game 2/);
  });

  test.each([
    [() => envs.step(Uint8Array.of(3, 3, 5)), /^Bad action for game 2: 5/],
    [() => envs.step(Int32Array.of(3, 3, 257)), /^Bad action for game 2: 257/],
    [() => envs.step(Float32Array.of(3, 3, 0.5)), /^Bad action for game 2: 0.5/],
    [() => envs.step([0, 0]), /has 3 games, and got a list of 2 as actions/],
    [() => envs.step(new Uint8Array(4)), /has 3 games, and got a list of 4/],
    [() => envs.step(0), /has 3 games, and got 0 as actions/],
    [() => envs.step('000'), /one entry for each game/],
    [() => envs.reset({ seed: [1, 2] }), /a list of 2 as seed/],
    [() => envs.reset({ seed: [1, 2, -3] }), /Bad seed: -3/],
    [() => envs.reset({ mask: [1] }), /a list of 1 as mask/],
    [() => envs.reset({ mask: [1, 0, 2] }), /mask entry for game 2/],
    [() => envs.state(3), /no game 3.*from 0 to 2/],
    [() => envs.restore(envs.snapshot(0)), /holds 1 games.*\{ index \}/],
    [() => envs.restore(envs.snapshot(0), { index: -1 }), /no game -1/],
    [() => envs.restore(envs.snapshot(0), { index: 1, seed: -1 }), /Bad seed/],
  ])('refuses %s', (act, message) => {
    expect(harmlessRefusal(envs, act)).toMatch(message);
  });

  test('with no autoreset refuses a step while a game has ended', () => {
    const manual = makeVec('PacMan-Cells-v0', 2, { maze: { text: '%P.%' }, autoresetMode: 'disabled' });
    manual.reset();
    manual.step([0, 2]);
    expect(harmlessRefusal(manual, () => manual.step([2, 0]))).toMatch(
      /^Game 1 cannot step.*reset\(\{ mask \}\)/,
    );
  });
});

test.each([
  [{ pacman: 1, ghost_1: 5 }, /^Bad action for ghost_1: 5/],
  [{ pacman: 1, ghost0: 1 }, /Unknown agent "ghost0". Did you mean "ghost_0"/],
  [1, /such as \{ pacman: 1 \}/],
  [new Map([['pacman', 1]]), /such as \{ pacman: 1 \}/],
])('a parallel game refuses %p', (actions, message) => {
  const game = makeParallel(ID);
  game.reset();
  expect(harmlessRefusal(game, () => game.step(actions))).toMatch(message);
});
