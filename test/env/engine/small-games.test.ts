// The lonely, patrol and cells rules.
import { ghostOf, placeOf, play, refusal, runsOf, start, track, wait } from '../helpers.js';

const foodOf = (env) =>
  env.state().map[2].flatMap((row, y) => row.flatMap((cell, x) => (cell > 1 ? `${x},${y}` : [])));

describe('lonely', () => {
  // He starts in the middle, at (2,1), facing right.
  const board = (options = {}) =>
    start('Lonely', null, {
      width: 5,
      height: 3,
      pellets: [
        [3, 1],
        [3, 2],
      ],
      ...options,
    });

  test('is an open board of any size, with no ghosts or lives', () => {
    const { map, lives, details } = board({ width: 7, height: 4 }).state();
    expect([map[0], map[1], map[2].flat().includes(0), lives, details.ghosts]).toEqual([7, 4, false, 0, []]);
  });

  test('has pellets by list, or at random by count', () => {
    expect(foodOf(board())).toEqual(['3,1', '3,2']);
    const env = board({ pellets: 4 });
    const layouts = [0, 1, 2].map((seed) => env.reset({ seed }) && foodOf(env));
    expect(layouts.map((layout) => layout.length)).toEqual([4, 4, 4]);
    expect(new Set(layouts.map(String)).size).toBe(3);
    expect(foodOf(board({ pellets: 14 }))).not.toContain('2,1');
  });

  test.each([
    [1],
    [15],
    [[[0, 0]]],
    [
      [
        [0, 0],
        [0, 0],
      ],
    ],
    [
      [
        [0, 0],
        [5, 0],
      ],
    ],
  ])('refuses pellets: %j', (pellets) => {
    expect(refusal(() => board({ pellets }))).toMatch(/pellets/);
  });

  test.each([
    ['takes 4 ticks to a tile', '.....', '2.25,1 2.5,1 2.75,1 3,1 3.25,1'],
    ['turns at once on a tile', 'U.', '2,0.75 2,0.5'],
    ['queues a turn until the next tile', '.U...', '2.25,1 2.5,1 2.75,1 3,1 3,0.75'],
    ['queues a turn back too', '.L...', '2.25,1 2.5,1 2.75,1 3,1 2.75,1'],
    ['keeps the latest turn only', '.UD..', '2.25,1 2.5,1 2.75,1 3,1 3,1.25'],
    ['cannot leave the board', 'U.....', '2,0.75 2,0.5 2,0.25 2,0 2,0 2,0'],
  ])('Pac-Man %s', (_, moves, places) => {
    expect(track(board(), moves, ({ details }) => details.pacman).join(' ')).toBe(places);
  });

  test('ticksPerTile sets his pace', () => {
    expect(track(board({ rules: { ticksPerTile: 2 } }), '..', ({ details }) => details.pacman[0])).toEqual([
      2.5, 3,
    ]);
  });

  test('a pellet scores when he reaches its tile, and the level starts again after the last', () => {
    const env = board();
    expect(track(env, '....D...', ({ points }) => points)).toEqual([0, 0, 0, 1, 1, 1, 1, 2]);
    expect([env.state().pacman, foodOf(env)]).toEqual([
      [2, 1, 'right'],
      ['3,1', '3,2'],
    ]);
  });

  test('only maxSteps ends the game', () => {
    const step = play(board({ maxSteps: 80 }), '....D...'.repeat(10));
    expect(step).toMatchObject({ terminated: false, truncated: true, info: { score: 20 } });
  });
});

describe('patrol', () => {
  const RING = `
    %%%%%%%%
    %G  %P.%
    % % %%%%
    %   %%%%
    %%%%%%%%`;
  const pathOf = (env, moves) => track(env, moves, ({ details }) => details.ghosts[0].position).join(' ');

  test('has 26 dots, one ghost and one life', () => {
    const env = start('Patrol');
    expect([foodOf(env).length, env.state().details.ghosts.length, env.state().lives]).toEqual([26, 1, 1]);
  });

  test('Pac-Man moves only when told to', () => {
    expect(track(start('Patrol', '%P   .%'), 'R.URL', ({ pacman }) => pacman[0])).toEqual([2, 2, 2, 3, 2]);
  });

  test('the ghost walks its loop whatever Pac-Man does', () => {
    const idle = pathOf(start('Patrol', null, { difficulty: 'hard' }), wait(40));
    expect(pathOf(start('Patrol', null, { difficulty: 'hard' }), 'RRUDLL..UD'.repeat(4))).toBe(idle);
    expect(idle.split(' ').slice(20)).toEqual(idle.split(' ').slice(0, 20));
    expect(new Set(idle.split(' ')).size).toBe(20);
  });

  test.each([
    ['', '2,1 3,1 3,2 3,3 2,3 1,3 1,2 1,1 2,1'],
    ['route: 1,3 3,3 3,1', '1,2 1,3 2,3 3,3 3,2 3,1 2,1 1,1 1,2'],
    ['route: 3,1', '2,1 3,1 2,1 1,1 2,1 3,1 2,1 1,1 2,1'],
  ])('with the note "%s" it walks %s', (note, path) => {
    expect(pathOf(start('Patrol', `${RING}\n    ${note}`, { difficulty: 'hard' }), wait(9))).toBe(path);
  });

  test('a ghost in a house walks out, and then round the maze', () => {
    const drawing = `
      %%%%%%%%%
      %G -    %
      %%%% %% %
      %%%%.P  %
      %%%%%%%%%`;
    const env = start('Patrol', drawing, { difficulty: 'hard' });
    expect(pathOf(env, wait(8))).toBe('2,1 3,1 4,1 5,1 6,1 7,1 7,2 7,3');
  });

  test.each([
    ['easy', 10],
    ['medium', 20],
    [undefined, 20],
    ['hard', 30],
  ])('on %s it goes %i tiles in 30 ticks', (difficulty, tiles) => {
    const env = start('Patrol', `%P.%G${' '.repeat(40)}%`, { difficulty });
    play(env, wait(30));
    expect(ghostOf(env).position[0]).toBe(4 + tiles);
  });

  test('it stops after 100 laps', () => {
    const places = pathOf(start('Patrol', RING, { difficulty: 'hard', maxSteps: 900 }), wait(850)).split(' ');
    expect(runsOf(places).slice(-2)).toEqual([
      ['1,2', 1],
      ['1,1', 51],
    ]);
  });

  test('one touch loses, and every dot wins', () => {
    expect(track(start('Patrol', '%PG.%'), 'R', ({ details }) => details.outcome)).toEqual(['lost']);
    expect(
      track(start('Patrol', '%P..%G %'), 'RR', ({ points, details }) => [points, details.outcome]),
    ).toEqual([
      [1, 'playing'],
      [2, 'won'],
    ]);
  });
});

describe('cells', () => {
  const BOARD = JSON.stringify({
    width: 4,
    height: 2,
    board: [
      { position: [1, 0], walls: ['down'] },
      { position: [3, 0], walls: ['left'] },
    ],
    start: [0, 0],
    dots: [
      [1, 0],
      [0, 1],
    ],
    powers: [[2, 0]],
  });

  test.each([
    ['moves a cell a tick', 'R.', [2, 0, 'right']],
    ['is stopped by a wall that the next cell names', 'R...', [2, 0, 'right']],
    ['turns at once towards a wall, and stops', 'RD.', [1, 0, 'down']],
    ['is stopped by the same wall from below', 'DRU', [1, 1, 'up']],
    ['is stopped by the edge', 'L', [0, 0, 'left']],
  ])('Pac-Man %s', (_, moves, expected) => {
    expect(track(start('Cells', BOARD), moves, ({ pacman }) => pacman).at(-1)).toEqual(expected);
  });

  test('a dot is 1 and a power pellet 5, and the empty board ends the episode', () => {
    const env = start('Cells', BOARD);
    expect(track(env, 'R.DL', ({ points }) => points)).toEqual([1, 6, 6, 6]);
    expect(play(env, '.')).toMatchObject({ terminated: true, info: { score: 7, cleared: true } });
  });

  test('the mouth starts open, and toggles each tick even at a wall', () => {
    const env = start('Cells', BOARD);
    expect([env.state().details.mouthOpen, ...track(env, 'URU', ({ details }) => details.mouthOpen)]).toEqual(
      [true, false, true, false],
    );
  });

  test('a maze with ghosts has none here', () => {
    const env = start('Cells', '%PG .%');
    play(env, 'R.');
    expect([placeOf(env), env.state().blinky]).toEqual([[3, 0], null]);
  });
});
