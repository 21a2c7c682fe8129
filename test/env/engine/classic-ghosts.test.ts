import { change, ghostOf, moveTowards, play, runsOf, start, track, wait } from '../helpers.js';
import { CROSSING, about, evenly, oddsOfHeadings } from './odds.js';

const targetsOf = (env) => env.scene().ghosts.map(({ target }) => target);
const modeOf = ({ details }) => details.ghosts[0].mode;

describe('targets', () => {
  const OUT = { blinky: [6, 5, 'left'], pinky: [1, 1, 'left'], inky: [2, 1, 'left'], clyde: [3, 1, 'left'] };
  const chasing = (fields) =>
    change(start('Classic', null, { rules: { scatterTicks: 0 } }), { ...OUT, ...fields });

  test('in scatter are the corners', () => {
    expect(targetsOf(change(start('Classic'), OUT))).toEqual([
      [25, -3],
      [2, -3],
      [27, 31],
      [0, 31],
    ]);
  });

  test('on another maze are its own corners', () => {
    expect(targetsOf(start('Classic', '%P.%1234%'))).toEqual([
      [6, -3],
      [2, -3],
      [8, 1],
      [0, 1],
    ]);
  });

  // Pac-Man is at (21,20) and Blinky at (6,5).
  test.each([
    ['left', [17, 20], [32, 35]],
    ['right', [25, 20], [40, 35]],
    ['down', [21, 24], [36, 39]],
    ['up', [17, 16], [32, 31]],
  ])('in chase, with Pac-Man facing %s', (heading, pinky, inky) => {
    expect(targetsOf(chasing({ pacman: [21, 20, heading] }))).toEqual([[21, 20], pinky, inky, [21, 20]]);
  });

  test.each([
    [
      [9, 5],
      [1, 5],
    ],
    [
      [8, 5],
      [0, 31],
    ],
    [
      [6, 11],
      [0, 31],
    ],
    [
      [6, 12],
      [1, 5],
    ],
  ])('with Pac-Man at (1,5), Clyde at %j aims at %j', (place, target) => {
    expect(targetsOf(chasing({ pacman: [1, 5, 'left'], clyde: [...place, 'left'] }))[3]).toEqual(target);
  });
});

describe('steering', () => {
  // At level 21 a ghost steps in its first tick.
  const crossing = (pacman, heading, rules = {}) =>
    change(start('Classic', CROSSING, { rules: { startLevel: 21, scatterTicks: 0, ...rules } }), {
      pacman: [...pacman, 'left'],
      blinky: [4, 4, heading],
    });

  test.each([
    ['nearest', [4, 1], 'left', 'up'],
    ['nearest', [1, 4], 'up', 'left'],
    ['nearest', [4, 7], 'left', 'down'],
    ['nearest', [7, 4], 'up', 'right'],
    ['up before left', [1, 1], 'up', 'up'],
    ['up before right', [7, 1], 'right', 'up'],
    ['left before down', [1, 7], 'down', 'left'],
    ['down before right', [7, 7], 'right', 'down'],
    ['never back, and up before down', [7, 4], 'left', 'up'],
    ['never back, and left before right', [4, 7], 'up', 'left'],
  ])('%s: to %j, facing %s, goes %s', (_, pacman, heading, way) => {
    expect(oddsOfHeadings(crossing(pacman, heading, { ghostRandomness: 0 }))).toEqual({ [way]: 1 });
  });

  test('turns back at a dead end', () => {
    const env = start('Classic', '%P.%  G%', { rules: { startLevel: 21 } });
    expect(track(env, wait(5), ({ blinky }) => blinky[0])).toEqual([5, 4, 5, 6, 5]);
  });

  test('takes a random exit one time in ten', () => {
    expect(oddsOfHeadings(crossing([4, 1], 'left'))).toEqual(
      about({ up: 0.9 + 0.1 / 3, left: 0.1 / 3, down: 0.1 / 3 }),
    );
  });

  test('takes any exit but the way back in fright', () => {
    const env = change(crossing([4, 1], 'left', { ghostSpeed: 2 }), { state: 'super', superTime: 9 });
    expect(oddsOfHeadings(env)).toEqual(evenly('up', 'left', 'down'));
  });

  test('with no randomness is the same for every seed, until a fright', () => {
    const endOf = (seed, ghostRandomness) => {
      const env = start('Classic', null, { rules: { ghostRandomness, lives: 9 } });
      env.reset({ seed });
      return String(track(env, wait(200), ({ blinky }) => blinky));
    };
    expect(endOf(1, 0)).toBe(endOf(2, 0));
    expect(endOf(1, 0.1)).not.toBe(endOf(2, 0.1));
  });
});

describe('a power pellet', () => {
  const hall = (food: string) => `%P${food}%.%${' '.repeat(40)}G${' '.repeat(40)}%`;
  const headings = (env, moves) => runsOf(track(env, moves, ({ blinky }) => blinky[2])).map(([way]) => way);

  test('turns the ghosts back, and the end of fright does not', () => {
    const env = start('Classic', hall('o'), { rules: { frightTicks: 6 } });
    expect(headings(env, `...R${wait(20)}`)).toEqual(['left', 'right']);
    expect(ghostOf(env).mode).toBe('scatter');
  });

  test('turns them back again during a fright', () => {
    const env = start('Classic', hall('o   o'));
    expect(headings(env, `...R${wait(10)}`)).toEqual(['left', 'right', 'left']);
  });

  test('turns them back on a level with no fright', () => {
    const env = start('Classic', hall('o'), { rules: { startLevel: 19 } });
    expect(headings(env, '...R..')).toEqual(['left', 'right']);
  });

  test('pauses the scatter and chase clock', () => {
    const modes = track(start('Classic', hall('o')), `R${wait(99)}`, modeOf);
    expect(runsOf(modes)).toEqual([
      ['frightened', 45],
      ['scatter', 53],
      ['chase', 2],
    ]);
  });
});

describe('an eaten ghost', () => {
  test('takes the shortest path home, and revives unfrightened', () => {
    const env = start('Classic', null, { numGhosts: 1, rules: { ghostSpeed: 0.5 } });
    change(env, { pacman: [9, 17, 'up'], blinky: [9, 16, 'down'], state: 'super', superTime: 99 });
    const path = new Set(
      track(env, `UD${wait(14)}`, ({ details }) => details.ghosts[0])
        .filter(({ mode }) => mode === 'eaten')
        .map(({ position }) => String(position)),
    );
    expect([...path].join(' ')).toBe('9,16 9,15 9,14 9,13 9,12 9,11 10,11 11,11 12,11 13,11 13,12');
    expect([ghostOf(env).mode, env.state().state]).toEqual(['scatter', 'super']);
  });

  test('is harmless, and cannot be eaten again', () => {
    const env = start('Classic', '%PoG %.%', { rules: { ghostSpeed: 0, fruitTicks: 0 } });
    expect(play(env, 'R..LR').info).toMatchObject({ score: 250, lives: 3 });
  });
});

describe('the house', () => {
  // Ghosts that never move leave Pac-Man in peace, and are still let out.
  const still = (startLevel) =>
    start('Classic', null, { rules: { startLevel, ghostSpeed: 0, frightTicks: 0 } });
  const isBlinky = (x, y) => x === 13 && y === 11;

  /** How many dots Pac-Man has eaten when each ghost but Blinky stops waiting. */
  function dotsAtRelease(env) {
    const released = env.state().details.ghosts.map(() => null);
    for (let eaten = 0; released.includes(null);) {
      const state = env.state();
      state.details.ghosts.forEach(
        ({ mode }, index) => (released[index] ??= mode === 'waiting' ? null : eaten),
      );
      const { info } = play(
        env,
        moveTowards(state, (x, y) => state.map[2][y][x] > 1, isBlinky),
      );
      eaten += info.dotsEaten + info.powerPelletsEaten;
    }
    return released.slice(1);
  }

  function afterDeath(env) {
    while (!play(env, moveTowards(env.state(), isBlinky)).info.deaths);
    return env;
  }

  test.each([
    [1, [0, 30, 90]],
    [2, [0, 0, 50]],
    [3, [0, 0, 0]],
    [21, [0, 0, 0]],
  ])('on level %i opens at dots %j', (level, dots) => {
    expect(dotsAtRelease(still(level))).toEqual(dots);
  });

  test.each([1, 5])('after a death on level %i opens at dots 7, 17 and 32', (level) => {
    expect(dotsAtRelease(afterDeath(still(level)))).toEqual([7, 17, 32]);
  });

  test('on another maze opens at the same share of its dots', () => {
    const drawing = `
      %%%%%%%%%${'%'.repeat(122)}
      %1%234-P${'.'.repeat(122)}%
      %%%%%%%%%${'%'.repeat(122)}`;
    expect(dotsAtRelease(start('Classic', drawing, { rules: { ghostSpeed: 0 } }))).toEqual([0, 15, 45]);
  });

  test.each([
    [1, 30],
    [4, 30],
    [5, 23],
    [21, 23],
  ])('on level %i frees the next ghost after %i ticks with no dot', (level, ticks) => {
    const env = afterDeath(still(level));
    const waiting = ({ details }) => details.ghosts.filter(({ mode }) => mode === 'waiting').length;
    // He paces between his start and the empty tile beside it.
    expect(runsOf(track(env, 'RL'.repeat(50), waiting)).slice(0, 3)).toEqual([
      [3, ticks - 1],
      [2, ticks],
      [1, ticks],
    ]);
  });

  test('is left through the door', () => {
    const env = start('Classic', null, { numGhosts: 2 });
    const path = runsOf(track(env, wait(4), ({ pinky }) => `${pinky[0]},${pinky[1]}`));
    expect(path.map(([place]) => place)).toEqual(['13,14', '13,13', '13,12', '13,11']);
  });
});
