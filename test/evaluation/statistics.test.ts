import { readFileSync } from 'node:fs';
import { compareResults } from '../../evaluation/compare.js';
import { combineRuns } from '../../evaluation/runs.js';
import { createResults } from '../../evaluation/results.js';
import { interquartileMean, probabilityOfImprovement, wilsonInterval } from '../../evaluation/statistics.js';
import { summarize } from '../../evaluation/summary.js';

// What SciPy and rliable say of the same numbers. make.py, beside it, wrote it.
const reference = JSON.parse(readFileSync('test/fixtures/statistics/reference.json', 'utf8'));

const seeded = JSON.parse(readFileSync('test/fixtures/statistics/runs.json', 'utf8'));

const episode = (score, cleared = true, deaths = []) => ({
  score,
  reward: score / 10,
  steps: 1,
  cleared,
  truncated: false,
  mazeId: 0,
  deaths,
});

function resultsOf({ games: { score, cleared, flawless } }) {
  const episodes = score.map((points, k) =>
    episode(points, cleared[k] === 1, flawless[k] ? [] : [{ ghost: 0, x: 1, y: 1 }]),
  );
  return createResults({
    name: '',
    envId: 'PacMan-Classic-v0',
    options: {},
    seed: 0,
    episodes,
    best: null,
    worst: null,
  });
}

function expectSame(actual, expected) {
  [actual].flat().forEach((value, index) => expect(value).toBeCloseTo([expected].flat()[index], 9));
}

/** Two bootstraps differ by their draws, and a rate's ends can only move in whole games. */
function expectSameBootstrap([low, high], [theirLow, theirHigh], grain = 0) {
  const tolerance = 0.05 * (theirHigh - theirLow) + grain;
  expect(Math.abs(low - theirLow)).toBeLessThanOrEqual(tolerance);
  expect(Math.abs(high - theirHigh)).toBeLessThanOrEqual(tolerance);
}

test.each(reference.wilson)("Wilson's interval for %d of %d is SciPy's", (successes, trials, interval) => {
  expectSame(wilsonInterval(successes, trials), interval);
});

describe.each(reference.cases.map((known) => [known.first.games.score.length, known]))(
  '%d games',
  (games, known) => {
    const [first, second] = [known.first, known.second].map(resultsOf);

    test("each summary is SciPy's and rliable's", () => {
      for (const [ours, theirs] of [
        [first, known.first],
        [second, known.second],
      ]) {
        for (const key of ['clearRateCi95', 'flawlessRateCi95']) expectSame(ours[key], theirs[key]);
        for (const key of ['mean', 'std', 'median', 'iqm']) expectSame(ours.score[key], theirs[key]);
        for (const key of ['ci95', 'iqmCi95']) expectSameBootstrap(ours.score[key], theirs[key]);
      }
    });

    test("the comparison is SciPy's and rliable's", () => {
      const ours = compareResults(first, second);
      for (const key of [
        'scoreDifference',
        'clearRateDifference',
        'flawlessRateDifference',
        'probabilityOfImprovement',
      ]) {
        expectSame(ours[key].value, known[key].value);
        expectSameBootstrap(ours[key].ci95, known[key].ci95, key.includes('Rate') ? 1 / games : 0);
      }
      expect(ours.wins).toBe(
        known.first.games.score.filter((score, k) => score > known.second.games.score[k]).length,
      );
      expect(ours.wins + ours.ties + ours.losses).toBe(games);
    });
  },
);

describe.each(seeded.cases.map((known) => [known.name, known]))('training runs with %s', (_, known) => {
  const [first, second] = [known.first, known.second].map(({ runs }) =>
    combineRuns(runs.map(resultsOf), 'runs'),
  );

  test("the summary is rliable's", () => {
    const { mean, ci95, iqm, iqmCi95 } = first.score;
    expectSame([mean, iqm, first.clearRate], known.first.values);
    [ci95, iqmCi95, first.clearRateCi95].forEach((ours, index) =>
      expectSameBootstrap(ours, known.first.ci95s[index]),
    );
    expectSame(
      first.runs.map((run) => run.iqm),
      known.first.iqms,
    );
  });

  test("the comparison is rliable's", () => {
    const ours = compareResults(first, second);
    ['scoreDifference', 'iqmDifference', 'clearRateDifference', 'probabilityOfImprovement'].forEach(
      (key, index) => {
        expectSame(ours[key].value, known.values[index]);
        expectSameBootstrap(ours[key].ci95, known.ci95s[index]);
      },
    );
    expect(ours.wins + ours.ties + ours.losses).toBe(known.first.runs[0].games.score.length);
  });
});

test("where runs share no luck of the games, the IQM's interval is also that of rliable's bootstrap over tasks", () => {
  const { runs, iqmCi95ByTask } = seeded.cases[0].first;
  expectSameBootstrap(combineRuns(runs.map(resultsOf), 'runs').score.iqmCi95, iqmCi95ByTask);
});

test('a tie is half an improvement', () => {
  expect(probabilityOfImprovement([5, 5], [5, 5, 5])).toBe(0.5);
  expect(probabilityOfImprovement([10, 2], [9, 2])).toBe(2.5 / 4);
});

test('the interquartile mean of fewer than four is their mean', () => {
  expect(interquartileMean([1, 2, 9])).toBe(4);
  expect(interquartileMean([1, 2, 4, 900])).toBe(3);
});

test('one game gives finite statistics', () => {
  const { score } = summarize([[episode(70)]]);
  expect(score).toEqual({
    mean: 70,
    ci95: [70, 70],
    iqm: 70,
    iqmCi95: [70, 70],
    std: 0,
    min: 70,
    median: 70,
    max: 70,
  });
});

test('flawless is cleared with no life lost, and deaths are counted by ghost', () => {
  const by = (...ghosts) => ghosts.map((ghost) => ({ ghost, x: 0, y: 0 }));
  const summary = summarize([
    [episode(1), episode(1, true, by(3)), episode(1, false, by(10, 3, 0)), episode(1, false)],
  ]);
  expect(summary).toMatchObject({ clearRate: 0.5, flawlessRate: 0.25, meanDeaths: 1 });
  expect(Object.entries(summary.deathsByGhost)).toEqual([
    ['blinky', 1],
    ['clyde', 2],
    ['ghost_10', 1],
  ]);
});
