import { compareResults, EvaluationRun, parseResults } from '../../evaluation/index.js';
import { make, verifyReplay } from '../../env/index.js';

const SMALL = 'PacMan-Small-v0';

/** A policy that depends on all of the observation, so a row that is stale or out of place changes the game. */
function decide(observation: ArrayLike<number>, mask: ArrayLike<number>) {
  const open = [1, 2, 3, 4].filter((action) => mask[action]);
  const sum = Array.from(observation).reduce((total, value, index) => total + value * (index + 1), 0);
  return open[Math.floor(sum * 97) % open.length];
}

function play(settings = {}, id = SMALL) {
  const run = new EvaluationRun(id, { episodes: 12, ...settings });
  while (!run.done) {
    const { count, observations, actionMasks } = run.observe();
    const size = observations.length / count;
    const row = (at) =>
      decide(observations.subarray(at * size, (at + 1) * size), actionMasks.subarray(at * 5));
    run.step(Array.from({ length: count }, (_, at) => row(at)));
  }
  return run.results('mine');
}

describe('a run', () => {
  test('episode k is the game of the seed eval/<seed>/<k>, in full', () => {
    const { episodes } = play({ seed: 7, batchSize: 5 });
    const env = make(SMALL);
    const alone = episodes.map((_, k) => {
      const episode = { reward: 0, steps: 0, deaths: [] };
      for (let { observation } = env.reset({ seed: `eval/7/${k}` }); ;) {
        const step = env.step(decide(observation, env.actionMask()));
        const { score, level, cleared, mazeId, deaths, caughtBy, caughtAt } = step.info;
        const [width] = env.state().map;
        episode.steps++;
        episode.reward += step.reward;
        if (deaths)
          episode.deaths.push({ ghost: caughtBy, x: caughtAt % width, y: Math.floor(caughtAt / width) });
        if (step.terminated || step.truncated)
          return { ...episode, score, level, cleared, mazeId, truncated: step.truncated };
        observation = step.observation;
      }
    });
    expect(episodes).toEqual(alone);
    expect(new Set(episodes.map(({ steps }) => steps)).size).toBeGreaterThan(5);
  });

  test.each([
    [SMALL, {}],
    [SMALL, { frameStack: 2, stickyActions: 0.25, frameSkip: 2 }],
    ['PacMan-Procedural-v0', { maxSteps: 80 }],
  ])('the batch size changes nothing: %s %j', (id, options) => {
    const [single, ...batched] = [1, 5, 100].map((batchSize) => play({ batchSize, options }, id));
    for (const results of batched) expect(results).toEqual(single);
  });

  test('meanLevel is where the games ended, and is unknown for episodes stored without it', () => {
    const results = play({ options: { variants: [{}, { rules: { startLevel: 4 } }] } });
    const later = results.episodes.filter(({ variantId }) => variantId === 1).length;
    expect(later).toBeGreaterThan(0);
    expect(results.meanLevel).toBeCloseTo(1 + (3 * later) / 12);
    expect(parseResults(JSON.stringify(results)).meanLevel).toBe(results.meanLevel);
    const episodes = results.episodes.map((episode) => ({ ...episode, level: undefined }));
    expect(parseResults({ ...results, episodes }).meanLevel).toBeNull();
  });

  test('the best and worst games play back', () => {
    const { best, worst, score } = play();
    expect([verifyReplay(best).score, verifyReplay(worst).score]).toEqual([score.max, score.min]);
    expect(score.max).toBeGreaterThan(score.min);
  });

  test('an episode that is cut short counts, as not cleared', () => {
    expect(play({ options: { maxSteps: 3 } })).toMatchObject({
      truncatedRate: 1,
      clearRate: 0,
      meanSteps: 3,
    });
  });

  test('a bigint seed is kept as text', () => {
    expect(JSON.stringify(play({ seed: 2n ** 64n - 1n, episodes: 1 }))).toContain(
      '"seed":"18446744073709551615"',
    );
  });

  test.each([
    [[1], /Expected 2 actions.* got 1/],
    [undefined, /Expected 2 actions/],
    [[1, 5], /Bad action 5 in episode 1/],
    [[1, 256], /Bad action 256/],
    [[1.5, 1], /Bad action 1.5 in episode 0/],
    [[1, undefined], /Bad action undefined/],
  ])('the actions %j are refused, and no game moves', (actions, message) => {
    const run = new EvaluationRun(SMALL, { episodes: 2 });
    const before = run.envs.snapshot();
    expect(() => run.step(actions)).toThrow(message);
    expect(run.envs.snapshot()).toEqual(before);
  });

  test.each([
    [{ episodes: 0 }, /Bad setting "episodes"/],
    [{ episode: 3 }, /Did you mean "episodes"/],
    [{ seed: -1 }, /Bad setting "seed"/],
    [{ options: { autoresetMode: 'disabled' } }, /Unknown option "autoresetMode"/],
    [{ memoryLimit: 100 }, /memory/i],
  ])('the settings %j are refused', (settings, message) => {
    expect(() => new EvaluationRun(SMALL, settings)).toThrow(message);
  });

  test('there are no results before the end, and no steps after it', () => {
    const run = new EvaluationRun(SMALL, { episodes: 2, batchSize: 1, options: { maxSteps: 1 } });
    run.step([0]);
    expect(() => run.results('early')).toThrow('Only 1 of 2 episodes');
    run.step([0]);
    expect(() => run.step([])).toThrow('Every episode');
  });
});

describe('saved results', () => {
  const results = play();

  test('come back the same, with their statistics worked out afresh', () => {
    expect(parseResults(`\uFEFF${JSON.stringify({ ...results, clearRate: 7 })}`)).toEqual(results);
  });

  test.each([
    [JSON.stringify(results).slice(0, 900), /damaged/],
    ['[]', /not evaluation results/],
    [{ ...results, version: 3 }, /newer format 3.*Upgrade/],
    [{ ...results, episodes: [] }, /"episodes"/],
    [{ ...results, episodes: [{ ...results.episodes[0], score: '<b>' }] }, /"episodes.0.score"/],
    [{ ...results, best: {} }, /not a replay/],
  ])('bad ones are refused (%#)', (source, message) => {
    expect(() => parseResults(source)).toThrow(message);
  });

  test.each([
    [{ envId: 'PacMan-Classic-v0' }, /differ in game/],
    [{ seed: 1 }, /differ in seed \(0 and 1\)/],
    [{ episodes: results.episodes.slice(1) }, /number of episodes \(12 and 11\)/],
    [{ options: { rules: { lives: 1 } } }, /"rules.lives" \(3 and 1\)/],
    [{ options: { maze: 'classic' } }, /"maze"/],
    [{ options: { stickyActions: 0.25 } }, /"stickyActions"/],
    [{ options: { ghostMinds: 'random' } }, /"ghostMinds"/],
  ])('are not compared across games or seeds (%#)', (change, message) => {
    expect(() => compareResults(results, { ...results, ...change })).toThrow(message);
  });

  test('are compared across spellings of one maze', () => {
    const on = (text) => ({ ...results, options: { maze: { text } } });
    expect(compareResults(on('%%%%\n%P.%\n%%%%'), on('%%%%\r\n%P.%\r\n%%%%\r\n')).ties).toBe(12);
    expect(() => compareResults(on('%%%%\n%P.%\n%%%%'), on('%%%%\n%.P%\n%%%%'))).toThrow('"maze"');
  });

  test('are compared across observations, rewards and defaults that were spelled out', () => {
    const options = {
      observation: 'grid',
      frameStack: 4,
      rewards: 'score',
      maze: 'small',
      rules: { lives: 3 },
    };
    expect(compareResults(results, { ...results, seed: '0', options })).toMatchObject({
      ties: 12,
      scoreDifference: { value: 0, ci95: [0, 0] },
      probabilityOfImprovement: { value: 0.5 },
    });
  });
});

describe('limits', () => {
  test('logs and results count towards the memory limit', () => {
    const start = (settings) => () => new EvaluationRun(SMALL, { memoryLimit: 2 ** 24, ...settings });
    expect(start({})).not.toThrow();
    expect(start({ options: { maxSteps: 2 ** 31 - 1 } })).toThrow('of memory');
    expect(start({ episodes: 1000, options: { rules: { lives: 1000 } } })).toThrow('of memory');
  });
});

describe('variants', () => {
  const variants = [{ numGhosts: 1, maxSteps: 5 }, { maxSteps: 9 }];
  const playOn = (variants) => play({ options: { variants } });

  test('saved results say which one each episode played', () => {
    const { episodes } = parseResults(JSON.stringify(playOn(variants)));
    expect(new Set(episodes.map(({ variantId, steps }) => `${variantId}: ${steps}`))).toEqual(
      new Set(['0: 5', '1: 9']),
    );
  });

  test('are compared whatever the order of their keys and their rewards, but not with others', () => {
    const compare = (others) => compareResults(playOn(variants), playOn(others));
    expect(compare([{ maxSteps: 5, numGhosts: 1, rewards: 'score' }, variants[1]]).ties).toBe(12);
    expect(() => compare(variants.toReversed())).toThrow(/the option "variants"/);
  });
});
