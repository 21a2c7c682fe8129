// The `grid` and `local` observations.
import { make, makeParallel } from '../../../env/index.js';
import { change, play, start } from '../helpers.js';

/** Each plane that is not empty, as rows of `#` and `.` with slashes between. */
function planesOf({ shape, channels, names }, values) {
  const [height, width] = channels === 'last' ? shape : shape.slice(1);
  const at = (plane, cell) =>
    values[channels === 'last' ? cell * names.length + plane : plane * width * height + cell];
  const draw = (plane) =>
    Array.from({ length: height }, (_, y) =>
      Array.from({ length: width }, (_, x) => '.#'[at(plane, y * width + x)]).join(''),
    ).join('/');
  return Object.fromEntries(
    names.map((name, plane) => [name, draw(plane)]).filter(([, rows]) => rows.includes('#')),
  );
}
const seenIn = (env) => planesOf(env.observationSpace, env.restore(env.snapshot()).observation);

describe('grid', () => {
  test.each(['first', 'last'] as const)(
    'has a plane for each kind of thing, with channels %s',
    (channels) => {
      const env = start('Classic', '%.oP G -%', { observation: { type: 'grid', channels } });
      expect(env.observationSpace.shape).toEqual(channels === 'last' ? [1, 9, 11] : [11, 1, 9]);
      expect(seenIn(env)).toEqual({
        wall: '#.......#',
        door: '.......#.',
        dot: '.#.......',
        powerPellet: '..#......',
        pacman: '...#.....',
        pacmanTrail: '....#....',
        ghost: '.....#...',
        ghostTrail: '......#..',
      });
    },
  );

  test('shows fright, its last ticks, eyes and fruit', () => {
    const env = start('Classic', '%Po GG.%', {
      observation: 'grid',
      rules: { ghostSpeed: 0, frightTicks: 7 },
    });
    const after = (moves) => {
      const { ghost, frightenedGhost, eyes, fruit, powerPellet } = planesOf(
        env.observationSpace,
        play(env, moves).observation,
      );
      return { ghost, frightenedGhost, eyes, fruit, powerPellet };
    };
    expect(after('R')).toEqual({ frightenedGhost: '....##..', fruit: '.#......' });
    expect(after('RR')).toEqual({
      ghost: '.....#..',
      frightenedGhost: '.....#..',
      eyes: '....#...',
      fruit: '.#......',
    });
  });

  test('shows walls between cells', () => {
    const text = JSON.stringify({
      width: 2,
      height: 2,
      board: [{ position: [1, 1], walls: ['left', 'up'] }],
      start: [0, 0],
      dots: [[1, 0]],
      powers: [],
    });
    expect(seenIn(start('Cells', text, { observation: 'grid' }))).toMatchObject({
      wallRight: '../#.',
      wallBelow: '.#/..',
    });
  });

  test('puts wall round a smaller maze of a list', () => {
    const env = make('PacMan-Cells-v0', {
      maze: [{ text: '%P.' }, { text: '%P..\n%...' }],
      observation: 'grid',
    });
    env.reset({ mazeId: 0 });
    expect(seenIn(env).wall).toBe('#..#/####');
  });

  test('shows a ghost which one it is', () => {
    const game = makeParallel('PacMan-Kata-v0', { maze: { text: '%P.12%' }, observation: 'grid' });
    expect(planesOf(game.observationSpace('ghost_1'), game.reset().observations.ghost_1)).toMatchObject({
      ghost: '...##.',
      self: '....#.',
    });
  });
});

describe('local', () => {
  const windowOn = (name, drawing, settings) =>
    start(name, drawing, { observation: { type: 'local', ...settings } });
  const TUNNEL = '%%%%%\nP..G.\n%%%%%';

  test('is centred on Pac-Man, and shows wall beyond the edge', () => {
    expect(seenIn(windowOn('Kata', TUNNEL, { radius: 1 }))).toMatchObject({
      wall: '###/#../###',
      pacman: '.../.#./...',
      dot: '.../..#/...',
    });
  });

  test('sees through a tunnel', () => {
    const { dot, ghost } = seenIn(windowOn('Classic', TUNNEL, { radius: 2, lineOfSight: true }));
    expect([dot.split('/')[2], ghost.split('/')[2]]).toEqual(['.#.##', '#....']);
  });

  test('is a part of the grid', () => {
    const games = [{ type: 'local', radius: 3 }, 'grid'].map((observation) =>
      start('Classic', null, { observation }),
    );
    const [local, grid] = games.map((env) =>
      seenIn(change(env, { pacman: [13, 11, 'up'], blinky: [15, 11, 'left'] })),
    );
    const cut = (rows) =>
      rows
        .split('/')
        .slice(8, 15)
        .map((row) => row.slice(10, 17))
        .join('/');
    const parts = Object.entries(grid).map(([name, rows]) => [name, cut(rows)]);
    expect(local).toEqual(Object.fromEntries(parts.filter(([, rows]) => rows.includes('#'))));
  });

  const ROOM = `
    %%%%%
    %G%.%
    %%P %
    %.-.%
    %%G%%`;

  test('with line of sight hides what walls and doors cover', () => {
    expect(seenIn(windowOn('Kata', ROOM, { radius: 2 })).ghost).toBe('...../.#.../...../...../..#..');
    const { visible, ghost, dot, door } = seenIn(windowOn('Kata', ROOM, { radius: 2, lineOfSight: true }));
    expect({ visible, ghost, dot, door }).toEqual({
      visible: '...../..###/.####/..###/.....',
      dot: '...../...#./...../...#./.....',
      door: '...../...../...../..#../.....',
    });
  });

  test('with line of sight is stopped by a wall between cells, and sees the edge of a narrow board', () => {
    const text = JSON.stringify({
      width: 2,
      height: 2,
      board: [{ position: [0, 0], walls: ['down'] }],
      start: [0, 0],
      dots: [[0, 1]],
      powers: [],
    });
    const { visible, dot } = seenIn(windowOn('Cells', text, { radius: 1, lineOfSight: true }));
    expect([visible, dot]).toEqual(['.##/###/..#', undefined]);
  });

  test("of a ghost is centred on it, and sees out of the house's doorway", () => {
    const game = makeParallel('PacMan-Kata-v0', {
      maze: { text: '%G-. P%' },
      observation: { type: 'local', radius: 2, lineOfSight: true },
    });
    const rowOf = ({ observations }, plane) =>
      planesOf(game.observationSpace('ghost_0'), observations.ghost_0)[plane]?.split('/')[2];
    const [inside, inDoorway] = [game.reset(), game.step({})];
    expect([rowOf(inside, 'self'), rowOf(inside, 'dot'), rowOf(inDoorway, 'pacman')]).toEqual([
      '..#..',
      undefined,
      '....#',
    ]);
  });
});
