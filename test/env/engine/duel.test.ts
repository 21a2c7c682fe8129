import { makeParallel } from '../../../env/index.js';
import { MOVES, change, ghostOf, play, runsOf, start, track, wait } from '../helpers.js';
import { CROSSING, evenly, oddsOfHeadings } from './odds.js';

const blanks = (count: number) => ' '.repeat(count);
const modes = (env, moves: string, ghost = 0) =>
  runsOf(track(env, moves, ({ details }) => details.ghosts[ghost].mode));

test('a coin or a power-up scores 1, and each ghost 20', () => {
  const env = start('Duel', '#@oCRP#o#', { rules: { scatterSpeed: 0, frightenedSpeed: 0, eatenSpeed: 0 } });
  expect(track(env, 'R...', ({ points }) => points)).toEqual([1, 2, 22, 42]);
});

test.each([
  ['goes on until a wall', 'R....', [4, 1, 'right']],
  ['takes a new direction', 'R.L', [2, 1, 'left']],
  ['is stopped by turning into a wall', 'RU..', [2, 1, 'up']],
])('Pac-Man %s', (_, moves, expected) => {
  expect(track(start('Duel', '########\n#@   #o#\n########'), moves, ({ pacman }) => pacman).at(-1)).toEqual(
    expected,
  );
});

describe('a ghost', () => {
  const HALL = `#@C#o${blanks(99)}R#`;

  test('scatters and chases for 10 seconds each', () => {
    expect(modes(start('Duel', HALL), wait(151))).toEqual([
      ['scatter', 50],
      ['chase', 50],
      ['scatter', 50],
      ['chase', 1],
    ]);
  });

  test('is scared for 10 seconds, and then scatters afresh', () => {
    expect(modes(start('Duel', HALL), `${wait(60)}R${wait(100)}`).slice(1)).toEqual([
      ['chase', 10],
      ['frightened', 50],
      ['scatter', 50],
      ['chase', 1],
    ]);
  });

  test('goes at 1/2 in scatter, 2/5 in chase and 1/2 when scared', () => {
    const env = start('Duel', HALL);
    const xAfter = (moves) => play(env, moves) && ghostOf(env).position[0];
    expect([wait(50), wait(50), `R${wait(49)}`].map(xAfter)).toEqual([104 - 25, 104 - 45, 104 - 70]);
  });

  test('that is eaten goes home at speed 2, and scatters on its own clock', () => {
    const env = start('Duel', `#@${blanks(9)}R#o#P#`);
    change(env, { blinky: [2, 0, 'left'], state: 'super', superTime: 30 });
    expect(track(env, 'RL..', ({ blinky }) => blinky[0])).toEqual([4, 6, 8, 10]);
    const both = track(env, '.', ({ details }) => details.ghosts.map(({ mode }) => mode));
    expect(both).toEqual([['scatter', 'frightened']]);
  });

  const crossing = (rules, fields = {}) =>
    change(
      start('Duel', CROSSING, { rules: { scatterSpeed: 1, chaseSpeed: 1, frightenedSpeed: 1, ...rules } }),
      {
        pacman: [1, 4, 'left'],
        ...fields,
      },
    );

  test('makes for its corner, then for Pac-Man, and turns at random when scared', () => {
    expect(oddsOfHeadings(crossing({}))).toEqual({ up: 1 });
    expect(oddsOfHeadings(crossing({ scatterTicks: 0 }))).toEqual({ left: 1 });
    expect(oddsOfHeadings(crossing({}, { state: 'super', superTime: 9 }))).toEqual(
      evenly('up', 'left', 'down'),
    );
  });

  test('has a corner of its own', () => {
    expect(
      new Set(
        start('Duel')
          .scene()
          .ghosts.map(({ target }) => String(target)),
      ).size,
    ).toBe(4);
  });
});

describe('the second player', () => {
  function twoPlayers(text: string) {
    const game = makeParallel('PacMan-Duel-v0', { maze: { text } });
    game.reset({ seed: 0 });
    const steer = (moves: string, pacman = 0) =>
      [...moves].map((move) => game.step({ pacman, ghost_0: MOVES.indexOf(move) })).at(-1);
    return { game, steer };
  }
  const HALL = `#@#o ${blanks(20)}M${blanks(20)}#`;

  test('has an extra ghost at M, which one player does not meet', () => {
    expect(start('Duel', HALL).state().details.ghosts).toEqual([]);
    expect(ghostOf(twoPlayers(HALL).game).position).toEqual([25, 0]);
  });

  test.each([
    ['goes on at 4/5', `R${wait(9)}`, 33],
    ['may turn back', 'R....L....', 25],
    ['is stopped by turning into a wall', 'R....U....', 29],
  ])('%s', (_, moves, x) => {
    const { game, steer } = twoPlayers(HALL);
    steer(moves);
    expect(ghostOf(game).position).toEqual([x, 0]);
  });

  test('catches Pac-Man', () => {
    expect(twoPlayers('#@ M#o#').steer('L..').infos.pacman).toMatchObject({ deaths: 1, caughtBy: 0 });
  });

  test('is scared, slowed and eaten like the others', () => {
    const { game, steer } = twoPlayers(`#@C${blanks(8)}M#o#`);
    steer('L...', 2);
    expect(ghostOf(game)).toMatchObject({ mode: 'frightened', position: [9, 0] });
    expect(steer('...', 2).infos.pacman).toMatchObject({ score: 21, ghostsEaten: 1 });
  });
});

test('the three levels are three mazes, each with an M', () => {
  const games = ['duel-1', 'duel-2', 'duel-3'].map((maze) =>
    start('Duel', null, { maze, rules: { secondPlayer: true } }).state(),
  );
  expect(new Set(games.map(({ map }) => String(map))).size).toBe(3);
  expect(games.map(({ moreGhosts }) => moreGhosts.length)).toEqual([1, 1, 1]);
});

test('a deadly touch costs one of 3 lives, and puts everyone back', () => {
  const env = start('Duel', '#@o R#o#');
  expect(play(env, 'R.').info).toMatchObject({ deaths: 1, lives: 2, dotsLeft: 1 });
  expect(env.state()).toMatchObject({ pacman: [1, 0, 'left'], blinky: [4, 0, 'left'] });
  expect(play(env, 'R.R.')).toMatchObject({ terminated: true, info: { lives: 0 } });
});

test('when the last coin goes, coins and power-ups refill and play goes on', () => {
  const env = start('Duel', '#@Coo C#');
  const { map } = env.state();
  expect(play(env, 'R..')).toMatchObject({ terminated: false, info: { clears: 1, score: 3, dotsLeft: 2 } });
  expect(env.state()).toMatchObject({ map, pacman: [4, 0, 'right'] });
});
