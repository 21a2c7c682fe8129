// Every row of the arcade's tables, measured in play.
import { change, ghostOf, mapWithDots, play, runsOf, start, track, wait } from '../helpers.js';

const LEVELS = Array.from({ length: 23 }, (_, index) => index + 1);
const ticksIn = (seconds: number) => Math.round(seconds * 7.5);

/** The row of a table that a level is in, where each row starts with its first level. */
const rowOf = (table, level: number) => table.findLast(([first]) => first <= level).slice(1);

// Level, then percentages: Pac-Man, in fright, ghost, frightened, tunnel, Elroy 1, Elroy 2.
// prettier-ignore
const SPEEDS = [
  [1,  80,  90,  75, 50,   40, 80,  85],
  [2,  90,  95,  85, 55,   45, 90,  95],
  [5,  100, 100, 95, 60,   50, 100, 105],
  [21, 90,  null, 95, null, 50, 100, 105],
];
// prettier-ignore
const ELROY_DOTS = [[1, 20], [2, 30], [3, 40], [6, 50], [9, 60], [12, 80], [15, 100], [19, 120]];
const FRIGHT_SECONDS = [6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1];
const FRUIT_SCORES = [100, 300, 500, 500, 700, 700, 1000, 1000, 2000, 2000, 3000, 3000];

/** Pac-Man is walled in, and the ghost has a long hall to itself. There are as many dots as in the arcade. */
const HALL = `%P%${'.'.repeat(244)}G%`;
/** A row with no wall is one long tunnel. */
const tunnel = (length: number) =>
  ['%P'.padEnd(length, '%'), '%'.repeat(length), 'G'.padStart(length, '.'), '%'.repeat(length)].join('\n');

/** In as many ticks as Pac-Man's percentage, a ghost goes as many tiles as its own. */
function tilesIn(env, moves: string) {
  const from = ghostOf(env).position[0];
  play(env, moves);
  return Math.abs(ghostOf(env).position[0] - from);
}

describe.each(LEVELS)('level %i', (startLevel) => {
  const [pacman, inFright, ghost, frightened, inTunnel, elroy1, elroy2] = rowOf(SPEEDS, startLevel);
  const rules = { startLevel, scatterTicks: 1000 };

  test('speeds', () => {
    expect(tilesIn(start('Classic', HALL, { rules }), wait(pacman))).toBe(ghost);
    expect(tilesIn(start('Classic', tunnel(60), { rules }), wait(pacman))).toBe(inTunnel);
    if (frightened === null) return;
    const scared = change(start('Classic', HALL, { rules }), { state: 'super', superTime: 1000 });
    expect(tilesIn(scared, wait(inFright))).toBe(frightened);
  });

  test('Elroy', () => {
    const [dots] = rowOf(ELROY_DOTS, startLevel);
    const env = start('Classic', HALL, { rules });
    const full = env.state();
    const withDots = (count) => {
      change(env, { ...full, map: mapWithDots(full, count) });
      return [ghostOf(env).mode, tilesIn(env, wait(pacman))];
    };
    expect([dots + 1, dots, dots / 2 + 1, dots / 2].map(withDots)).toEqual([
      ['scatter', ghost],
      ['chase', elroy1],
      ['chase', elroy1],
      ['chase', elroy2],
    ]);
  });

  test('fright', () => {
    const modes = track(
      start('Classic', '%oP%G .%', { rules }),
      wait(50),
      ({ details }) => details.ghosts[0].mode,
    );
    expect(modes.filter((mode) => mode === 'frightened')).toHaveLength(
      ticksIn(FRIGHT_SECONDS[startLevel - 1] ?? 0),
    );
  });

  test('fruit', () => {
    // With no house, the fruit lies at Pac-Man's start.
    const { info } = play(start('Classic', '%P...%', { rules }), 'RL');
    expect(info).toMatchObject({ fruitEaten: 1, score: 10 + (FRUIT_SCORES[startLevel - 1] ?? 5000) });
  });
});

test('Blinky alone becomes Elroy, as soon as the dot is eaten', () => {
  const env = start('Classic', `%P${'.'.repeat(244)}%1 2%`);
  change(env, { pacman: [224, 0, 'right'], map: mapWithDots(env.state(), 21) });
  expect(track(env, 'LRR', ({ details }) => details.ghosts.map(({ mode }) => mode).join())).toEqual([
    'scatter,scatter',
    'scatter,scatter',
    'chase,scatter',
  ]);
});

test('on another maze Elroy comes at the same share of its dots', () => {
  const env = start('Classic', `%P%${'.'.repeat(61)}G%`);
  const modeWith = (dots) => ghostOf(change(env, { map: mapWithDots(env.state(), dots) })).mode;
  expect([6, 5].map(modeWith)).toEqual(['scatter', 'chase']);
});

test.each([
  [1, [7, 20, 7, 20, 5, 20, 5]],
  [2, [7, 20, 7, 20, 5, 1033]],
  [4, [7, 20, 7, 20, 5, 1033]],
  [5, [5, 20, 5, 20, 5, 1037]],
  [20, [5, 20, 5, 20, 5, 1037]],
  [21, [5, 20, 5, 20, 5, 1037]],
])('level %i scatters and chases for %j seconds, turning back after each', (startLevel, seconds) => {
  const periods = seconds.map(ticksIn);
  const ends = periods.map((_, index) => periods.slice(0, index + 1).reduce((sum, ticks) => sum + ticks));
  const env = start('Classic', tunnel(3), { rules: { startLevel }, maxSteps: 20_000 });
  const seen = track(env, wait(ends.at(-1) + 1000), ({ details }) => details.ghosts[0]);

  const modeAt = (tick) => {
    const period = ends.findIndex((end) => tick < end);
    return period >= 0 && period % 2 === 0 ? 'scatter' : 'chase';
  };
  expect(runsOf(seen.map(({ mode }) => mode))).toEqual(runsOf(seen.map((_, tick) => modeAt(tick))));
  // A ghost turns at its next step, which in a tunnel is at most a tick away.
  const turns = seen.flatMap(({ heading }, tick) =>
    tick > 0 && heading !== seen[tick - 1].heading ? tick : [],
  );
  expect(turns.map((tick, index) => [0, 1].includes(tick - ends[index]))).toEqual(ends.map(() => true));
});
