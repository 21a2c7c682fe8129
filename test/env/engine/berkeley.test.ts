import { makeParallel } from '../../../env/index.js';
import { change, ghostOf, play, start, track, wait } from '../helpers.js';
import { CROSSING, about, evenly, oddsOfHeadings } from './odds.js';

test.each([
  ['Stop', 'R..', 2],
  ['a move into a wall', 'RUU', 2],
  ['a move', 'RRL', 2],
])('Pac-Man moves only when told to, and %s costs 1', (_, moves, x) => {
  const env = start('Berkeley', '%P   .%');
  play(env, moves);
  expect([env.state().pacman[0], env.state().points]).toEqual([x, -3]);
});

test('an open border is no tunnel', () => {
  expect(track(start('Berkeley', '%%%%\nP...\n%%%%'), 'L', ({ pacman }) => pacman[0])).toEqual([0]);
});

test.each([
  ['a dot is 10, and the last 500 more with capsules left', '%P..o%', 'RR', [9, 518], 'won'],
  ['a capsule is 0', '%Po.%', 'R', [-1], 'playing'],
  ['a ghost costs 500 and the only life', '%P G%.%', 'R', [-501], 'lost'],
  ['two ghosts that come to him cost 500, since the first ends the game', '%GPG%.%', '.', [-501], 'lost'],
  ['a scared ghost is 200, at half a tile', '%Po    G%.%', 'RRRR', [-1, -2, -3, 196], 'playing'],
])('%s', (_, drawing, moves, expected, outcome) => {
  const env = start('Berkeley', drawing);
  expect([track(env, moves, ({ points }) => points), env.state().details.outcome]).toEqual([
    expected,
    outcome,
  ]);
});

test('walking into two ghosts at once costs 1000', () => {
  const env = change(start('Berkeley', '%P GG.%'), { blinky: [2, 0, 'left'], pinky: [2, 0, 'left'] });
  expect(play(env, 'R')).toMatchObject({ reward: -1001, terminated: true, info: { deaths: 1 } });
});

test('the winning move is safe from a ghost, and still eats a scared one', () => {
  const onLastDot = (fields) =>
    play(change(start('Berkeley', '%P.G%'), { blinky: [2, 0, 'left'], ...fields }), 'R').reward;
  expect([onLastDot({}), onLastDot({ state: 'super', superTime: 5 })]).toEqual([509, 709]);
});

test('ghosts do not move once the game is won', () => {
  expect(track(start('Berkeley', '%P.G%'), 'R', ({ blinky }) => blinky[0])).toEqual([3]);
});

test('a capsule sets each timer to 40, and a scared ghost moves half a tile', () => {
  const env = start('Berkeley', `%Po%.%G${' '.repeat(30)}%`);
  const seen = track(
    env,
    `R${wait(40)}`,
    ({ details }) => `${details.ghosts[0].position[0]}/${details.ghosts[0].frightTicks}`,
  );
  expect([...seen.slice(0, 2), ...seen.slice(-3)]).toEqual(['6.5/39', '7/38', '25.5/1', '26/0', '27/0']);
});

test.each([
  ['up', 1, [4, 3]],
  ['right', 2, [5, 4]],
  ['left', 3, [4, 4]],
  ['down', 4, [4, 4]],
])('as its timer ends, half a step %s rounds towards the east and the top', (heading, action, position) => {
  const game = makeParallel('PacMan-Berkeley-v0', { maze: { text: CROSSING } });
  game.reset();
  change(game, { blinky: [4, 4, heading], state: 'super', superTime: 1 }).step({ ghost_0: action });
  expect(ghostOf(game)).toEqual({ position, heading, mode: 'chase', frightTicks: 0 });
});

test('a ghost that he walks into and eats is at its start at once, and still takes its turn', () => {
  const env = change(start('Berkeley', '%P    G%.%'), {
    blinky: [2, 0, 'left'],
    state: 'super',
    superTime: 9,
  });
  play(env, 'R');
  expect(ghostOf(env)).toMatchObject({ position: [5, 0], frightTicks: 0 });
});

test('a ghost that walks into him and is eaten waits at its start with no heading', () => {
  const env = change(start('Berkeley', '%P    G%.%'), {
    blinky: [2, 0, 'left'],
    state: 'super',
    superTime: 9,
  });
  play(env, '.');
  expect(ghostOf(env)).toEqual({ position: [6, 0], heading: null, mode: 'chase', frightTicks: 0 });
});

test('a ghost turns back only at a dead end, and one that is walled in stays put', () => {
  const seen = track(
    start('Berkeley', '%P.%1  %2%'),
    wait(5),
    ({ blinky, pinky }) => `${blinky[0]},${pinky[0]}`,
  );
  expect(seen).toEqual(['5,8', '6,8', '5,8', '4,8', '5,8']);
});

describe('at a crossing', () => {
  const crossing = (ghostMinds, fields) => change(start('Berkeley', CROSSING, { ghostMinds }), fields);

  test('a random ghost chooses evenly, among all four ways before it has a heading', () => {
    expect(oddsOfHeadings(start('Berkeley', CROSSING))).toEqual(evenly('up', 'right', 'left', 'down'));
    expect(oddsOfHeadings(crossing(undefined, { blinky: [4, 4, 'up'] }))).toEqual(
      evenly('up', 'right', 'left'),
    );
  });

  const rare = 0.2 / 3;
  test.each([
    [[4, 1], 0, { up: 0.8 + rare, left: rare, right: rare }],
    [[1, 1], 0, { up: 0.4 + rare, left: 0.4 + rare, right: rare }],
    [[4, 7], 0, { up: 1 / 3, left: 1 / 3, right: 1 / 3 }],
    [[4, 1], 9, { up: rare, left: 0.4 + rare, right: 0.4 + rare }],
    [[1, 1], 9, { up: rare, left: rare, right: 0.8 + rare }],
  ])('a directional ghost facing up, with Pac-Man at %j and a timer of %i', (pacman, superTime, odds) => {
    const env = crossing('directional', {
      blinky: [4, 4, 'up'],
      pacman: [...pacman, 'left'],
      superTime,
      state: undefined,
    });
    expect(oddsOfHeadings(env)).toEqual(about(odds));
  });
});

test('ghosts are ordered by digit, then x, then y from the bottom', () => {
  const { ghosts } = start('Berkeley', '%%%%%%\n%2G.G%\n%PG 1%\n%%%%%%').state().details;
  expect(ghosts.map(({ position }) => position).join(' ')).toBe('2,2 2,1 4,2 4,1 1,1');
});
