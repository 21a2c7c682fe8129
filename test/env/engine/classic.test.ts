import { makeParallel, registerGhostMind } from '../../../env/index.js';
import {
  change,
  ghostOf,
  mapWithDots,
  moveTowards,
  placeOf,
  play,
  runsOf,
  start,
  track,
  wait,
} from '../helpers.js';

/** With no fruit, which a tiny maze would show after one dot. */
const tiny = (drawing: string, rules = {}) =>
  start('Classic', drawing, { rules: { fruitTicks: 0, ...rules } });

describe('the maze', () => {
  const state = start('Classic').state();
  const [width, height, rows] = state.map;
  const placesOf = (cell) =>
    rows.flatMap((row, y) => row.flatMap((each, x) => (each === cell ? `${x},${y}` : [])));

  test('is the arcade plan', () => {
    expect([width, height, placesOf(2).length]).toEqual([28, 31, 240]);
    expect(placesOf(3)).toEqual(['1,3', '26,3', '1,23', '26,23']);
    expect(state.doors.map(String)).toEqual(['13,12', '14,12']);
    expect(state).toMatchObject({ pacman: [13, 23, 'left'], blinky: [13, 11, 'left'], lives: 3, level: 1 });
  });

  test('has a tunnel on row 14', () => {
    const env = change(start('Classic'), { pacman: [1, 14, 'left'] });
    expect(track(env, '..RR', ({ pacman }) => pacman[0])).toEqual([0, 27, 0, 1]);
  });

  test('slows ghosts on that row at x <= 5 and x >= 22', () => {
    // At level 21 a ghost steps in its first tick unless it is slowed.
    const env = start('Classic', null, { numGhosts: 1, rules: { startLevel: 21 } });
    const isSlow = (x) => {
      play(change(env, { blinky: [x, 14, 'left'] }), '.');
      return String(ghostOf(env).position) === `${x},14`;
    };
    expect([0, 1, 5, 6, 7, 20, 21, 22, 26, 27].filter(isSlow)).toEqual([0, 1, 5, 22, 26, 27]);
  });

  test('has a door that Pac-Man cannot pass', () => {
    const env = change(start('Classic', null, { numGhosts: 0 }), { pacman: [13, 11, 'down'] });
    play(env, 'D');
    expect([placeOf(env), [...env.actionMask()]]).toEqual([
      [13, 11],
      [1, 0, 1, 1, 0],
    ]);
  });
});

describe('Pac-Man', () => {
  const CORNER = `
    %%%%%%%
    %  P  %
    % %%%%%
    % %.%%%
    %%%%%%%`;

  test.each([
    ['moves a tile a tick', '.', [2, 1, 'left']],
    ['keeps going until a wall', '....', [1, 1, 'left']],
    ['ignores a turn into a wall', 'U', [2, 1, 'left']],
    ['does not remember such a turn', 'D..', [1, 1, 'left']],
    ['turns a corner', '..D.', [1, 3, 'down']],
    ['turns back', '.R.', [4, 1, 'right']],
  ])('%s', (_, moves, expected) => {
    const env = tiny(CORNER);
    play(env, moves);
    expect(env.state().pacman).toEqual(expected);
  });
});

describe('the score', () => {
  test('is 10 for a dot and 50 for a power pellet, once each', () => {
    expect(track(tiny('%P.o %.%'), 'R..L.', ({ points }) => points)).toEqual([10, 60, 60, 60, 60]);
  });

  test('doubles for each ghost on one pellet up to 1600, and starts again with the next', () => {
    const env = tiny('%PoGGGGGoG%.%', { ghostSpeed: 0 });
    const scores = track(env, 'R.......', ({ points }) => points);
    const gains = scores.map((score, index) => score - (scores[index - 1] ?? 0));
    expect(gains).toEqual([50, 200, 400, 800, 1600, 1600, 50, 200]);
  });

  test('gives one extra life, at 10,000', () => {
    const lives = (points) => track(change(tiny('%P....%'), { points }), 'R..', (state) => state.lives);
    expect(lives(9980)).toEqual([3, 4, 4]);
    expect(lives(19_980)).toEqual([3, 3, 3]);
  });

  test('of a perfect first level is 14,800', () => {
    registerGhostMind('timid', ({ choices, stepsToPacman }) =>
      choices.reduce((best, way) => (stepsToPacman(way) > stepsToPacman(best) ? way : best)),
    );
    // A long fright and timid ghosts let a simple player eat everything. Neither changes what things are worth.
    const env = start('Classic', null, {
      ghostMinds: 'timid',
      rules: { frightTicks: 1000, ghostRandomness: 0 },
    });
    const perfectMove = (state) => {
      const { ghosts, fruit } = state.details;
      const cell = (x, y) => state.map[2][y][x];
      const isAt = (places) => (x, y) => places.some((place) => place[0] === x && place[1] === y);
      const placesOf = (...modes) =>
        ghosts.filter(({ mode }) => modes.includes(mode)).map(({ position }) => position);
      const hunters = placesOf('chase', 'scatter');
      const isBarred = (x, y) =>
        cell(x, y) === 3 || hunters.some(([hx, hy]) => Math.abs(hx - x) + Math.abs(hy - y) < 2);
      const wanted = fruit ? [fruit] : placesOf('frightened');
      if (wanted.length > 0) return moveTowards(state, isAt(wanted), isBarred);
      const hasPellets = state.map[2].some((row) => row.includes(3));
      return moveTowards(state, (x, y) => cell(x, y) === (hasPellets ? 3 : 2), isBarred);
    };
    const eaten = { dotsEaten: 0, powerPelletsEaten: 0, ghostsEaten: 0, fruitEaten: 0 };
    while (env.state().details.outcome === 'playing') {
      const { info } = play(env, perfectMove(env.state()));
      for (const key of Object.keys(eaten)) eaten[key] += info[key];
    }
    expect(eaten).toEqual({ dotsEaten: 240, powerPelletsEaten: 4, ghostsEaten: 16, fruitEaten: 2 });
    expect(env.state()).toMatchObject({ points: 14_800, details: { outcome: 'won' } });
  });
});

describe('fruit', () => {
  /** Pac-Man is about to eat the dot at (6,26), having eaten this many. */
  function afterDots(eaten: number) {
    const env = start('Classic', null, { numGhosts: 0 });
    return change(env, { pacman: [5, 26, 'right'], map: mapWithDots(env.state(), 244 - eaten) });
  }

  test.each([
    [69, null],
    [70, [13, 17]],
    [71, null],
    [169, null],
    [170, [13, 17]],
    [171, null],
  ])('at dot %i: %j', (dot, fruit) => {
    expect(track(afterDots(dot - 1), '.', ({ details }) => details.fruit)).toEqual([fruit]);
  });

  test('stays for 9.5 seconds', () => {
    expect(runsOf(track(afterDots(69), wait(80), ({ details }) => details.fruit !== null))).toEqual([
      [true, 71],
      [false, 9],
    ]);
  });

  test('on another maze comes after the same share of its dots, below the house', () => {
    const env = start('Small', null, { numGhosts: 0 });
    const total = env.reset({ seed: 0 }).info.dotsLeft;
    const due = Math.ceil((70 / 244) * total);
    change(env, { map: mapWithDots(env.state(), total - due + 2) });
    expect(track(env, '..', ({ details }) => details.fruit)).toEqual([null, [9, 5]]);
  });
});

describe('a death', () => {
  test('sends everyone to the start, restarts the clock and leaves dots eaten', () => {
    const env = tiny('%P..  G.%', { scatterTicks: 3 });
    const { info, terminated } = play(env, 'R..');
    expect({ ...info, terminated }).toMatchObject({
      deaths: 1,
      lives: 2,
      dotsLeft: 1,
      score: 20,
      terminated: false,
    });
    expect(env.state()).toMatchObject({ pacman: [1, 0, 'left'], blinky: [6, 0, 'left'] });
    expect(runsOf(track(env, wait(4), ({ details }) => details.ghosts[0].mode))).toEqual([
      ['scatter', 3],
      ['chase', 1],
    ]);
  });

  test('ends the game the third time', () => {
    const env = tiny('%PG.%');
    expect([...'RRR'].map((move) => play(env, move).terminated)).toEqual([false, false, true]);
    expect(env.state()).toMatchObject({ lives: 0, details: { outcome: 'lost' } });
  });
});

describe('clearing the board', () => {
  test('takes the power pellets too, and wins', () => {
    const env = tiny('%P.o%');
    expect(play(env, 'R')).toMatchObject({ terminated: false, info: { cleared: false } });
    expect(play(env, '.')).toMatchObject({ terminated: true, info: { cleared: true, clears: 1 } });
  });

  test('starts the next level until `levels` are cleared', () => {
    const env = tiny('%P..%G %', { levels: 2 });
    expect(play(env, 'R.')).toMatchObject({
      terminated: false,
      info: { level: 2, dotsLeft: 2, cleared: true },
    });
    expect(env.state()).toMatchObject({ pacman: [1, 0, 'left'], blinky: [5, 0, 'left'] });
    expect(play(env, 'R.')).toMatchObject({ terminated: true, info: { score: 40 } });
  });

  test('is safe from a ghost on the last dot', () => {
    expect(play(change(tiny('%P.G%'), { blinky: [2, 0, 'left'] }), 'R').info).toMatchObject({
      cleared: true,
      deaths: 0,
    });
  });
});

test.each([
  [12, 11],
  [15, 11],
  [12, 23],
  [15, 23],
])('a ghost may go up from (%i,%i) only in fright', (x, y) => {
  const mayGoUp = (rules, fields = {}) => {
    const game = makeParallel('PacMan-Classic-v0', {
      numGhosts: 1,
      rules: { startLevel: 21, ghostSpeed: 2, ...rules },
    });
    game.reset({ seed: 0 });
    change(game, { pacman: [1, 1, 'left'], blinky: [x, y, 'left'], ...fields });
    game.step({ ghost_0: 1 });
    return ghostOf(game).position[1] < y;
  };
  expect([mayGoUp({}), mayGoUp({ scatterTicks: 0 }), mayGoUp({}, { state: 'super', superTime: 9 })]).toEqual([
    false,
    false,
    true,
  ]);
});
