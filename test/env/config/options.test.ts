// Each option has its effect.
import { describeEnv, envIds, make, makeVec } from '../../../env/index.js';
import {
  RULE_SETS,
  asText,
  change,
  ghostOf,
  hasEnded,
  idOf,
  moveToFood,
  moveTowards,
  placeOf,
  play,
  refusal,
  start,
  track,
} from '../helpers.js';

const HALL = `%P${'.'.repeat(30)}%`;

describe('maze', () => {
  const sizeOf = (env) => env.state().map.slice(0, 2);

  test('is a name or a text, whose format can be named', () => {
    expect(sizeOf(start('Classic', null, { maze: 'tiny' }))).toEqual([7, 7]);
    const text = '%P.%';
    expect(sizeOf(start('Classic', null, { maze: { text, format: 'lay' } }))).toEqual([4, 1]);
    expect(refusal(() => start('Classic', null, { maze: { text, format: 'lvl' } }))).toMatch(/lvl format/);
  });

  test('as a list is drawn from each episode, and mazeId picks one', () => {
    const env = start('Classic', null, { maze: ['tiny', 'small', { text: HALL }], observation: 'grid' });
    const drawn = Array.from({ length: 30 }, () => `${env.reset().info.mazeId}: ${sizeOf(env)}`);
    expect([...new Set(drawn)].sort()).toEqual(['0: 7,7', '1: 19,9', '2: 33,1']);
    expect([env.reset({ mazeId: 1 }).info.mazeId, sizeOf(env)]).toEqual([1, [19, 9]]);
    expect(env.observationSpace.shape.slice(0, 2)).toEqual([9, 33]);
  });

  test.each(['features', 'vector', 'grid', 'local', 'pixels'] as const)(
    'leaves nothing of the last maze in %s',
    (observation) => {
      const [used, fresh] = [0, 1].map(() =>
        make('PacMan-Classic-v0', { maze: ['tiny', 'classic'], observation }),
      );
      used.reset({ mazeId: 1 });
      play(used, 'LLLLU');
      const seenBy = (env) => asText([env.reset({ seed: 0, mazeId: 0 }), env.step(2)]);
      expect(seenBy(used)).toBe(seenBy(fresh));
    },
  );

  test('passes on what was odd about it', () => {
    expect(start('Classic', '%P.%.%').warnings).toEqual([expect.stringMatching(/cannot be reached/)]);
  });
});

describe('the procedural pools', () => {
  const idsOf = (options, episodes = 40) => {
    const env = start('Procedural', null, options);
    return Array.from({ length: episodes }, () => env.reset().info.mazeId);
  };

  test('give a new maze each episode, with one shape of observation', () => {
    const env = start('Procedural', null, { observation: 'vector' });
    const episodes = Array.from({ length: 20 }, () => ({ ...env.reset(), map: String(env.state().map) }));
    expect(new Set(episodes.map(({ map }) => map)).size).toBe(20);
    for (const { observation, info } of episodes) {
      const dots = observation.slice(env.observationSpace.names.length);
      expect([observation.length, dots.filter(Boolean).length]).toEqual([
        env.observationSpace.shape[0],
        info.dotsLeft,
      ]);
    }
  });

  test('never overlap', () => {
    const mapsOf = (split) => {
      const env = start('Procedural', null, { split, mazeCount: 10 });
      return new Set(Array.from({ length: 80 }, () => env.reset() && String(env.state().map)));
    };
    const [train, test] = [mapsOf('train'), mapsOf('test')];
    expect([train.size, test.size, new Set([...train, ...test]).size]).toEqual([10, 10, 20]);
    const [testId] = idsOf({ split: 'test' }, 1);
    expect(refusal(() => start('Procedural').reset({ mazeId: testId }))).toMatch(
      /not one of this env's mazes/,
    );
  });

  test('are limited by mazeCount', () => {
    expect(new Set(idsOf({ mazeCount: 3 })).size).toBe(3);
  });

  test('give the same maze again for its mazeId', () => {
    const env = start('Procedural');
    const { mazeId } = env.reset().info;
    const { map } = env.state();
    env.reset({ seed: 99, mazeId });
    expect(env.state().map).toEqual(map);
  });

  test('take a size', () => {
    expect(start('Procedural', null, { width: 15, height: 17 }).state().map.slice(0, 2)).toEqual([15, 17]);
  });
});

describe('rewards', () => {
  const NOTHING = { dot: 0, powerPellet: 0, ghost: 0, fruit: 0, death: 0, clear: 0, step: 0 };
  // He eats a dot, the fruit and a pellet, eats a ghost, dies as fright ends, and then clears the board.
  const rewardsOf = (rewards) => {
    const env = start('Classic', '%.P.oG G%', { rewards, rules: { ghostSpeed: 0, frightTicks: 2 } });
    return [...'RLRRRRRL'].map((move) => play(env, move).reward);
  };

  test.each([
    ['dot', [3, 0, 0, 0, 0, 0, 0, 3]],
    ['fruit', [0, 3, 0, 0, 0, 0, 0, 0]],
    ['powerPellet', [0, 0, 0, 3, 0, 0, 0, 0]],
    ['ghost', [0, 0, 0, 0, 3, 0, 0, 0]],
    ['death', [0, 0, 0, 0, 0, 0, 3, 0]],
    ['clear', [0, 0, 0, 0, 0, 0, 0, 3]],
    ['step', [3, 3, 3, 3, 3, 3, 3, 3]],
  ])('pay for %s', (name, expected) => {
    expect(rewardsOf({ ...NOTHING, [name]: 3 })).toEqual(expected);
  });

  test('are signed, and merged over the defaults', () => {
    expect(rewardsOf({ fruit: -7 })).toEqual(rewardsOf(undefined).with(1, -7));
  });

  test("as 'score' are the change in score, the default under Berkeley rules", () => {
    expect(rewardsOf('score')).toEqual([10, 100, 0, 50, 200, 0, 0, 10]);
    expect(play(start('Tiny'), '.').reward).toBe(-1);
  });
});

test('numGhosts keeps the first ghosts', () => {
  const ghostsWith = (numGhosts) =>
    start('Classic', null, { numGhosts })
      .state()
      .details.ghosts.map(({ position }) => String(position));
  expect([0, 2].map(ghostsWith)).toEqual([[], ['13,11', '13,14']]);
});

test('ghostMinds names one mind, or one for each ghost', () => {
  const targetsWith = (ghostMinds) =>
    start('Classic', '%P.%12%', { ghostMinds })
      .scene()
      .ghosts.map(({ target }) => target);
  expect(targetsWith('clyde')).toEqual([
    [0, 1],
    [0, 1],
  ]);
  expect(targetsWith(['random', 'inky'])).toEqual([null, [6, 1]]);
});

test('a list of minds follows the ghosts that are there', () => {
  const text = JSON.stringify({ ...start('Classic', '%P.%1234%').state(), blinky: null, inky: null });
  const { ghosts } = start('Classic', text, { ghostMinds: ['blinky', 'random'] }).scene();
  expect(ghosts.map(({ target }) => target)).toEqual([[6, -3], null]);
});

test('options are copied, so later edits to them change nothing', () => {
  const options = { rules: { lives: 2 } };
  const env = start('Small', null, options);
  options.rules.lives = 9;
  expect(env.replay().options).toEqual({ rules: { lives: 2 } });
});

describe('frameSkip', () => {
  test('repeats the action, and adds up rewards and events, with one step reward', () => {
    const step = play(start('Patrol', HALL, { frameSkip: 4, rewards: { dot: 1, step: -0.5 } }), 'R');
    expect(step).toMatchObject({ reward: 3.5, info: { dotsEaten: 4 } });
  });

  test('stops at the tick that ends the episode', () => {
    const env = start('Berkeley', '%P..  %', { frameSkip: 5 });
    expect([play(env, 'R').reward, placeOf(env), env.state().details.tick]).toEqual([518, [3, 0], 2]);
  });

  test('stops at a death that ends it', () => {
    expect(play(start('Kata', '%PG.%', { frameSkip: 9, terminalOnLifeLoss: true }), 'R').info.lives).toBe(2);
  });
});

test.each([0, 0.25, 1])('stickyActions %d is the chance that the last action repeats', (stickyActions) => {
  const env = start('Patrol', `%P${' '.repeat(1000)}.%`, { stickyActions, maxSteps: 1000 });
  // Only a tick whose action differs from the last one played can show a repeat.
  let [repeats, wasMoving] = [0, false];
  for (let step = 0; step < 800; step++) {
    const [from] = placeOf(env);
    play(env, wasMoving ? '.' : 'R');
    const isMoving = placeOf(env)[0] > from;
    repeats += Number(isMoving === wasMoving);
    wasMoving = isMoving;
  }
  expect(Math.abs(repeats / 800 - stickyActions)).toBeLessThanOrEqual(
    3 * Math.sqrt((stickyActions * (1 - stickyActions)) / 800),
  );
});

describe('frameStack', () => {
  const framesOf = (observation, frameStack) => {
    const env = make('PacMan-Small-v0', { observation, frameStack });
    const frames = [env.reset({ seed: 0 }), env.step(3), env.step(3), env.step(2), env.reset({ seed: 0 })];
    return frames.map((frame) => [...frame.observation]);
  };
  const AGES = [
    [0, 0, 0],
    [0, 0, 1],
    [0, 1, 2],
    [1, 2, 3],
    [4, 4, 4],
  ];

  test.each(['features', { type: 'grid', channels: 'first' }])(
    'puts %j end to end, oldest first',
    (observation) => {
      const frames = framesOf(observation, 1);
      expect(framesOf(observation, 3).map(String)).toEqual(
        AGES.map((ages) => String(ages.map((age) => frames[age]))),
      );
    },
  );

  test('puts planes that come last side by side in each cell', () => {
    const frames = framesOf('local', 1);
    const planes = frames[0].length / 121;
    const stackOf = (ages) =>
      Array.from({ length: 121 }, (_, cell) =>
        ages.map((age) => frames[age].slice(cell * planes, (cell + 1) * planes)),
      );
    expect(framesOf('local', 3).map(String)).toEqual(AGES.map((ages) => String(stackOf(ages))));
  });
});

test.each([false, true])(
  'with terminalOnLifeLoss %s, the first death is terminal just then',
  (terminalOnLifeLoss) => {
    expect(play(start('Classic', '%PG.%', { terminalOnLifeLoss }), 'R')).toMatchObject({
      terminated: terminalOnLifeLoss,
      info: { lives: 2 },
    });
  },
);

describe('maxSteps', () => {
  test('counts steps, and truncates', () => {
    const env = start('Cells', HALL, { maxSteps: 2, frameSkip: 3 });
    expect([play(env, 'R'), play(env, 'R')]).toMatchObject([
      { truncated: false },
      { truncated: true, terminated: false },
    ]);
  });

  test('gives way to a game that ends on that step', () => {
    expect(play(start('Cells', '%P.%', { maxSteps: 1 }), 'R')).toMatchObject({
      truncated: false,
      terminated: true,
    });
  });

  test('has a finite default for every id', () => {
    expect(envIds().filter((id) => !Number.isSafeInteger(make(id).maxSteps))).toEqual([]);
  });
});

describe('memoryLimit', () => {
  test('refuses what needs more', () => {
    const { memoryBytes } = makeVec('PacMan-Classic-v0', 10);
    expect(makeVec('PacMan-Classic-v0', 10, { memoryLimit: memoryBytes }).numEnvs).toBe(10);
    expect(refusal(() => makeVec('PacMan-Classic-v0', 11, { memoryLimit: memoryBytes }))).toMatch(
      /need about .* raise memoryLimit/,
    );
    expect(refusal(() => make('PacMan-Classic-v0', { memoryLimit: 1000 }))).toMatch(/raise memoryLimit/);
  });

  test('refuses a vast batch by default', () => {
    expect(refusal(() => makeVec('PacMan-Classic-v0', 1e9, { observation: 'pixels' }))).toMatch(
      /limit is 2048 MB/,
    );
  });

  test('counts the observations', () => {
    const envs = makeVec('PacMan-Classic-v0', 10, { observation: 'grid', frameStack: 4 });
    expect(envs.memoryBytes).toBeGreaterThan(envs.reset().observations.byteLength);
  });
});

describe.each(RULE_SETS)('the rules of %s', (name) => {
  const defaults = describeEnv(idOf(name)).defaults.rules;
  const ARENA = `
    %%%%%%%%%%%
    %P.o.....o%
    %.%%%.%%%.%
    %....G....%
    %.%%%.%%%.%
    %o.......G%
    %%%%%%%%%%%`;
  const SPECIAL = { levels: 1, extraLifeScore: 20, laps: 0, ghostRandomness: 1, ticksPerTile: 1 };
  const base = {
    levels: 0,
    ...(defaults.lives > 0 && { lives: 50 }),
    ...('scatterTicks' in defaults && { scatterTicks: 4 }),
  };

  /** All that a greedy player sees, a step at a time. */
  function* storyOf(rules) {
    const env = start(name, ARENA, { rules });
    const moveIn = (state) =>
      state.details.fruit
        ? moveTowards(state, (x, y) => `${x},${y}` === String(state.details.fruit))
        : moveToFood(state);
    for (let step = 0; step < 400 && !hasEnded(play(env, moveIn(env.state()))); step++)
      yield JSON.stringify(env.state());
    yield 'the end';
  }

  const names = Object.keys(defaults).filter(
    (rule) => !rule.startsWith('secondPlayer') && !(rule === 'lives' && defaults.lives === 0),
  );
  test.each(names)('%s changes the game', (rule) => {
    const changed = storyOf({ ...base, [rule]: SPECIAL[rule] ?? (rule.endsWith('Speed') ? 0.25 : 2) });
    let differs = false;
    for (const moment of storyOf(base)) if ((differs = moment !== changed.next().value)) break;
    expect(differs).toBe(true);
  });
});

test('secondPlayerSpeed sets the pace of the ghost at M', () => {
  const env = start('Duel', `#@#o${' '.repeat(9)}M#`, {
    rules: { secondPlayer: true, secondPlayerSpeed: 2 },
  });
  expect(track(env, '..', () => ghostOf(env).position[0])).toEqual([11, 9]);
});

describe('a given state', () => {
  const KATA_STATE = {
    pacman: [0, 0, 'right'],
    blinky: null,
    pinky: [3, 1, 'up'],
    inky: null,
    clyde: null,
    map: [
      4,
      2,
      [
        [1, 2, 3, 1],
        [0, 0, 2, 1],
      ],
    ],
    lives: 2,
    points: 12,
    level: 3,
    ballCount: 39,
    superTime: 4,
    ghostCount: { total: 5, blinkyCount: 0, pinkyCount: 5, inkyCount: 0, clydeCount: 0 },
    state: 'super',
  };

  test("in the kata's shape starts a game, and comes back from state()", () => {
    const env = make('PacMan-Kata-v0');
    expect(env.reset({ state: KATA_STATE }).info).toMatchObject({
      score: 12,
      lives: 2,
      dotsLeft: 3,
      mazeId: -1,
    });
    expect(env.state()).toMatchObject(KATA_STATE);
    play(env, '.');
    expect(env.state()).toMatchObject({
      pacman: [1, 0, 'right'],
      points: 13,
      level: 4,
      ballCount: 0,
      superTime: 3,
    });
  });

  test('lasts one episode', () => {
    const env = make('PacMan-Kata-v0');
    env.reset({ state: KATA_STATE });
    expect(asText(env.reset({ seed: 0 }))).toBe(asText(make('PacMan-Kata-v0').reset({ seed: 0 })));
  });

  test("on the env's own maze keeps that maze's starts", () => {
    const env = change(start('Kata', '%P  G.%'), { pacman: [3, 0, 'right'] });
    expect(play(env, '.').info).toMatchObject({ deaths: 1, mazeId: 0 });
    expect(placeOf(env)).toEqual([1, 0]);
  });

  test('may be larger than any maze of the env, in one game of a batch', () => {
    const envs = makeVec('PacMan-Small-v0', 2);
    const single = start('Classic');
    envs.reset({ seed: 0 });
    envs.reset({ seed: [null, 0], mask: [0, 1], state: single.state() });
    const { observations } = envs.step([3, 3]);
    expect(asText(observations.subarray(observations.length / 2))).toBe(asText(single.step(3).observation));
    expect([0, 1].map((slot) => envs.state(slot).map[0])).toEqual([19, 28]);
  });
});
