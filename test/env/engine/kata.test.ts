import {
  countBall,
  countSuperTime,
  isSuper,
  scoreMeetings,
} from '../../../env/engine/rules/kata-counters.js';
import { Field } from '../../../env/engine/state.js';
import { describeEnv } from '../../../env/index.js';
import { change, ghostOf, play, runsOf, start, track, wait } from '../helpers.js';
import { CROSSING, evenly, oddsOfHeadings } from './odds.js';

describe('the counters alone', () => {
  const { rules } = describeEnv('PacMan-Kata-v0').defaults;
  function counters(fields: Record<number, number>) {
    return Object.assign(new Int32Array(Field.Ghosts), fields);
  }

  test.each([
    [0, 1, 1],
    [38, 39, 1],
    [39, 0, 2],
  ])('a ball takes the count from %i to %i, on level %i', (before, after, level) => {
    const state = counters({ [Field.BallCount]: before, [Field.Level]: 1 });
    countBall(state, rules);
    expect([state[Field.BallCount], state[Field.Level]]).toEqual([after, level]);
  });

  test.each([
    [10, 9, true],
    [1, 0, false],
    [0, 0, false],
  ])('a tick takes super time from %i to %i', (before, after, stillSuper) => {
    const state = counters({ [Field.FrightLeft]: before });
    countSuperTime(state);
    expect([state[Field.FrightLeft], isSuper(state)]).toEqual([after, stillSuper]);
  });

  test.each([
    [3, 0, 5],
    [3, 2, 25],
    [0, 0, 0],
    [0, 1, 0],
  ])('with %i lives, eating %i ghosts takes 5 points to %i', (lives, ghosts, points) => {
    const state = counters({ [Field.Lives]: lives, [Field.Score]: 5 });
    scoreMeetings(state, rules, ghosts);
    expect(state[Field.Score]).toBe(points);
  });
});

describe('balls', () => {
  test('of either kind add a point and count', () => {
    expect(track(start('Kata', '%P.o .%'), 'R..', ({ points, ballCount }) => [points, ballCount])).toEqual([
      [1, 1],
      [2, 2],
      [2, 2],
    ]);
  });

  test('raise the level at each 40', () => {
    const seen = track(
      start('Kata', `%P${'.'.repeat(90)}%`),
      'R'.repeat(81),
      ({ level, ballCount }) => `${level}/${ballCount}`,
    );
    expect([38, 39, 40, 79, 80].map((step) => seen[step])).toEqual(['1/39', '2/0', '2/1', '3/0', '3/1']);
  });

  test('that are super give a super time of 10, which counts down', () => {
    const seen = track(start('Kata', '%oP.%'), wait(12), ({ superTime, state }) => `${superTime}${state[0]}`);
    expect(seen.join(' ')).toBe('10s 9s 8s 7s 6s 5s 4s 3s 2s 1s 0r 0r');
  });

  test('that are super set the time anew, and do not add to it', () => {
    expect(track(start('Kata', '%o oP.%'), '...', ({ superTime }) => superTime)).toEqual([10, 9, 10]);
  });

  test('win the game when the last goes', () => {
    expect(play(start('Kata', '%o.P%'), '..')).toMatchObject({ terminated: true, info: { cleared: true } });
  });
});

describe('meeting a ghost', () => {
  const NAMES = ['blinky', 'pinky', 'inky', 'clyde'];
  const NONE = { total: 0, blinkyCount: 0, pinkyCount: 0, inkyCount: 0, clydeCount: 0 };
  const facing = (ghost: string, fields = {}) =>
    change(start('Kata', '%P   %1%2%3%4%.%'), { [ghost]: [3, 0, 'left'], points: 7, ...fields });

  test.each(NAMES)('costs a life, and counts for %s', (name) => {
    const env = facing(name);
    play(env, 'R');
    expect(env.state()).toMatchObject({ lives: 2, points: 7, pacman: [1, 0, 'left'] });
    expect(env.state().ghostCount).toEqual({ ...NONE, total: 1, [`${name}Count`]: 1 });
  });

  test.each(NAMES)('when super gives 10 points, and counts for %s', (name) => {
    const env = facing(name, { state: 'super', superTime: 2 });
    play(env, 'R');
    expect(env.state()).toMatchObject({ lives: 3, points: 17 });
    expect(env.state().ghostCount).toEqual({ ...NONE, total: 1, [`${name}Count`]: 1 });
  });

  test('is deadly on the tick that super time reaches 0', () => {
    expect(play(facing('blinky', { state: 'super', superTime: 1 }), 'R').info.deaths).toBe(1);
  });

  test('on the last life ends the game and takes the points, but not the rewards', () => {
    const last = play(facing('blinky', { lives: 1 }), 'R');
    expect(last).toMatchObject({ terminated: true, info: { score: 0, lives: 0 } });
    expect(last.reward).toBe(play(facing('blinky'), 'R').reward);
  });
});

test.each([
  ['keeps his direction', '.', [1, 1, 'left']],
  ['stops at the edge of the map', '....', [0, 1, 'left']],
  ['will not turn into a wall', 'D', [1, 1, 'left']],
  ['will not turn into the edge', 'UU.', [2, 0, 'up']],
  ['stops at a wall', 'R..', [3, 1, 'right']],
])('Pac-Man %s', (_, moves, expected) => {
  const env = start('Kata');
  const rows = [
    [2, 0, 1, 0, 2],
    [1, 1, 1, 1, 0],
    [0, 0, 0, 0, 1],
  ];
  env.reset({ state: { pacman: [2, 1, 'left'], map: [5, 3, rows] } });
  play(env, moves);
  expect(env.state().pacman).toEqual(expected);
});

test('an open border is no tunnel', () => {
  expect(track(start('Kata', '%%%%\n.P..\n%%%%'), '..', ({ pacman }) => pacman[0])).toEqual([0, 0]);
});

describe('ghosts', () => {
  test('move a tile a tick, frightened too', () => {
    expect(track(start('Kata', '%o P%.    G%'), wait(4), ({ blinky }) => blinky[0])).toEqual([9, 8, 7, 6]);
  });

  test('scatter for 7 ticks, chase for 20, and repeat', () => {
    const modes = track(start('Kata', '%P%.G%'), wait(55), ({ details }) => details.ghosts[0].mode);
    expect(runsOf(modes)).toEqual([
      ['scatter', 7],
      ['chase', 20],
      ['scatter', 7],
      ['chase', 20],
      ['scatter', 1],
    ]);
  });

  /** The odds of one ghost's first step from the crossing. */
  function oddsOf(name: string, heading: string, pacman, rules = {}, at = [4, 4]) {
    const env = start('Kata', CROSSING, { rules });
    return oddsOfHeadings(change(env, { blinky: null, [name]: [...at, heading], pacman }));
  }
  const CHASE = { scatterTicks: 0 };

  test.each([
    ['blinky', 'down', 'right'],
    ['pinky', 'down', 'left'],
    ['inky', 'up', 'right'],
    ['clyde', 'up', 'left'],
    ['blinky', 'left', 'up'],
    ['pinky', 'left', 'up'],
    ['inky', 'left', 'down'],
    ['clyde', 'right', 'down'],
  ])('in scatter %s, facing %s, goes %s for its own corner', (name, heading, way) => {
    expect(oddsOf(name, heading, [1, 7, 'left'])).toEqual({ [way]: 1 });
  });

  test('in chase Blinky follows him, and Pinky aims ahead of him', () => {
    expect(oddsOf('blinky', 'left', [4, 1, 'left'], CHASE)).toEqual({ up: 1 });
    expect(oddsOf('pinky', 'left', [4, 1, 'left'], CHASE)).toEqual({ left: 1 });
  });

  test('in chase Clyde wanders, but not towards him', () => {
    expect(oddsOf('clyde', 'left', [4, 1, 'left'], CHASE)).toEqual(evenly('left', 'down'));
  });

  test('in chase Inky roams at random, and stays about his own quarter', () => {
    expect(oddsOf('inky', 'left', [4, 1, 'left'], CHASE)).toEqual(evenly('up', 'left', 'down'));
    const field = ['%P%'.padEnd(31, '.'), '%%%'.padEnd(31, '.'), ...Array(29).fill('.'.repeat(31))].join(
      '\n',
    );
    const env = change(start('Kata', field, { rules: CHASE }), { inky: [4, 4, 'right'] });
    play(env, wait(60));
    const places = track(env, wait(100), ({ inky }) => inky);
    expect(places.filter(([x, y]) => x < 15 || y < 15)).toEqual([]);
    expect(new Set(places.map(String)).size).toBeGreaterThan(30);
  });

  test('that are eaten go home, and are edible again if he is still super', () => {
    const env = change(start('Kata', '%P   G%.%'), { blinky: [2, 0, 'left'], state: 'super', superTime: 9 });
    const seen = [...'RL.'].map(
      (move) => play(env, move) && `${ghostOf(env).position[0]} ${ghostOf(env).mode}`,
    );
    expect(seen).toEqual(['3 eaten', '4 eaten', '5 frightened']);
  });
});
