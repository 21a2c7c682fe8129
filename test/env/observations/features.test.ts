import assert from 'node:assert/strict';
import { make, makeParallel } from '../../../env/index.js';
import { STEPS, change, hasEnded, idOf, moveToFood, play, start } from '../helpers.js';
import { forAllGames } from '../random-games.js';

const FAR = 63;
const WAYS = Object.keys(STEPS);
const BACK = { up: 'down', right: 'left', left: 'right', down: 'up' };
const nearness = (steps: number) => (steps >= FAR ? 0 : Math.fround(3 / (2 + Math.max(steps, 1))));
const byName = (space, values) => Object.fromEntries(space.names.map((name, index) => [name, values[index]]));

/** Slow, plain searches over a state, which share nothing with the encoder. */
function searchesOf({ map: [width, height, rows] }, tunnels: boolean) {
  function neighbour([x, y], way) {
    const wrap = (at, size) => (tunnels && size > 2 ? (at + size) % size : at);
    const next = [wrap(x + STEPS[way][0], width), wrap(y + STEPS[way][1], height)];
    return rows[next[1]]?.[next[0]] ? next : null;
  }
  const waysFrom = (at) => WAYS.filter((way) => neighbour(at, way));
  function waysOn(at, heading) {
    const onward = waysFrom(at).filter((way) => way !== BACK[heading]);
    return onward.length > 0 ? onward : waysFrom(at);
  }
  /** Steps from `from` to a goal, taking one of `firstWays` and then what `next` allows. */
  function stepsTo(isGoal, from, firstWays, next) {
    const queue = firstWays.map((way) => ({ at: neighbour(from, way), way, steps: 1 }));
    const seen = new Set();
    for (const { at, way, steps } of queue) {
      if (isGoal(at, way)) return steps;
      if (seen.has(`${at}${way}`)) continue;
      seen.add(`${at}${way}`);
      queue.push(...next(at, way).map((turn) => ({ at: neighbour(at, turn), way: turn, steps: steps + 1 })));
    }
    return Infinity;
  }
  return { waysFrom, waysOn, stepsTo };
}

function checkAgainstSearches(name: string, state, features) {
  const { waysFrom, waysOn, stepsTo } = searchesOf(state, ['Classic', 'Duel', 'Patrol'].includes(name));
  const { pacman, ghosts, fruit } = state.details;
  const cellAt = ([x, y]) => state.map[2][y][x];
  const isNeeded = (at) => cellAt(at) === 2 || (cellAt(at) === 3 && !['Duel', 'Berkeley'].includes(name));
  const isAmong = (places) => (at) => places.some((place) => String(place) === String(at));
  const open = waysFrom(pacman);
  const dotSteps = open.map((way) => stepsTo(isNeeded, pacman, [way], waysFrom));

  for (const way of WAYS.filter((each) => !open.includes(each))) {
    assert.ok(Object.entries(features).every(([key, value]) => !key.startsWith(`${way}.`) || value === 0));
  }
  open.forEach((way, index) => {
    const isBest = dotSteps[index] === Math.min(...dotSteps) && dotSteps[index] < Infinity;
    assert.deepEqual(
      ['open', 'heading', 'dot', 'bestForDot', 'powerPellet'].map((key) => features[`${way}.${key}`]),
      [
        1,
        Number(way === state.pacman[2]),
        nearness(dotSteps[index]),
        Number(isBest),
        nearness(stepsTo((at) => cellAt(at) === 3, pacman, [way], waysOn)),
      ],
    );
  });

  // Prizes may be reached by turning round at a junction, so each way lies between two searches.
  // The best way is exact.
  const prey = ghosts.filter(({ mode }) => mode === 'frightened').map(({ position }) => position);
  const prizes = { fruit: fruit ? [fruit] : [], ...(name !== 'Berkeley' && { prey }) };
  for (const [key, places] of Object.entries(prizes)) {
    const [most, least] = [waysFrom, waysOn].map((next) =>
      open.map((way) => nearness(stepsTo(isAmong(places), pacman, [way], next))),
    );
    const values = open.map((way) => features[`${way}.${key}`]);
    assert.ok(
      values.every((value, index) => value >= least[index] && value <= most[index]),
      key,
    );
    if (!isAmong(places)(pacman)) assert.equal(Math.max(...values), Math.max(...most), key);
  }

  // Danger is never played down. The kata's ghosts steer in the plainest way, so the search is of theirs.
  if (name !== 'Kata' || state.doors.length > 0 || state.superTime > 0) return;
  const hunters = ghosts.filter(({ mode }) => mode !== 'eaten');
  for (const way of open) {
    const arrives = (at, heading) => String(at) === String(pacman) && heading === BACK[way];
    const soonest = (next) =>
      Math.min(
        ...hunters.map(({ position, heading }) => stepsTo(arrives, position, next(position, heading), next)),
      );
    const value = features[`${way}.ghost`];
    assert.ok(value >= nearness(soonest(waysOn)) && value <= nearness(soonest(waysFrom)), 'ghost');
  }
}

forAllGames('distances agree with breadth-first searches', 12, (name, { text, seed, actions }) => {
  const rules = { levels: 0, ...(name === 'Lonely' && { ticksPerTile: 1 }) };
  const env = make(idOf(name), { maze: { text }, rules });
  env.reset({ seed });
  for (const action of actions.slice(0, 20)) {
    const step = env.step(action);
    if (hasEnded(step)) return;
    checkAgainstSearches(name, env.state(), byName(env.observationSpace, step.observation));
  }
});

test('distances agree with breadth-first searches through a whole game of Small', () => {
  const env = start('Small', null, { rules: { lives: 50 } });
  for (let step = play(env, '.'); !hasEnded(step); step = play(env, moveToFood(env.state()))) {
    checkAgainstSearches('Classic', env.state(), byName(env.observationSpace, step.observation));
  }
  expect(env.state().details.outcome).toBe('won');
});

const featuresOf = (env) => byName(env.observationSpace, env.restore(env.snapshot()).observation);
const about = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 5)]));

describe('danger', () => {
  const LOOP = `
    %%%%%%%%%%%%
    %o  P     G%
    %%%%%%% %% %
    %.         %
    %%%%%%%%%%%%`;

  test.each([
    [
      'coming head-on',
      [6, 1, 'left'],
      { 'right.ghost': nearness(2), 'right.danger': 1, 'right.lead': 0, 'right.escape': 0 },
    ],
    [
      'first to the junction',
      [9, 1, 'left'],
      { 'right.ghost': nearness(5), 'right.danger': 0, 'right.lead': 0 },
    ],
    ['second to the junction', [2, 3, 'right'], { 'right.ghost': nearness(10), 'right.lead': 4 / 8 }],
    ['just ahead, going away', [5, 1, 'right'], { 'right.ghostAhead': 1, 'right.danger': 1 }],
    [
      'behind a dead end with a pellet',
      [6, 1, 'left'],
      { 'left.escape': 3 / 16, 'left.free': 0, 'left.safePellet': 1 },
    ],
  ])('from a ghost %s', (_, blinky, expected) => {
    expect(featuresOf(change(start('Kata', LOOP), { blinky }))).toMatchObject(about(expected));
  });

  test('is none with no ghosts', () => {
    const features = featuresOf(start('Kata', LOOP, { numGhosts: 0 }));
    expect(features).toMatchObject({ 'right.ghost': 0, 'right.lead': 1, 'right.free': 1 });
  });

  test.each([
    [6, 0],
    [5, 1],
  ])('with %i ticks of fright left is %i', (superTime, danger) => {
    const env = change(start('Kata', LOOP), { blinky: [6, 1, 'left'], state: 'super', superTime });
    expect(featuresOf(env)).toMatchObject({ 'right.danger': danger, 'right.prey': nearness(2) });
  });
});

test('the facts about the whole game', () => {
  const env = start('Classic', '%Po...%G %', { rules: { scatterTicks: 10, frightTicks: 25 } });
  play(env, 'R');
  expect(featuresOf(env)).toMatchObject(
    about({
      frightLeft: 25 / 50,
      dotsLeft: 3 / 4,
      fewDots: nearness(3),
      scatter: 1,
      reversalSoon: nearness(35),
      fastGhost: 0,
    }),
  );
  expect(featuresOf(start('Classic', '%P.%G %', { rules: { startLevel: 21 } })).fastGhost).toBe(1);
});

test('there is one size for every maze', () => {
  expect(start('Cells').observationSpace).toEqual(start('Classic').observationSpace);
});

test("a ghost's features say where Pac-Man and its allies are", () => {
  const game = makeParallel('PacMan-Berkeley-v0', { maze: { text: '%P.  1  2%' } });
  const features = byName(game.observationSpace('ghost_0'), game.reset().observations.ghost_0);
  expect(features).toMatchObject({
    ...{
      'up.open': 0,
      'left.open': 1,
      'left.pacman': nearness(4),
      'left.closer': 1,
      'left.ally': nearness(5),
    },
    ...{ 'right.pacman': nearness(6), 'right.closer': 0, 'right.ally': nearness(3), 'left.pacmanHeading': 1 },
    ...{ frightened: 0, dotsLeft: 1 },
  });
});
