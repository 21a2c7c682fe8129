import { readFileSync } from 'node:fs';
import { builtInAgent } from '../../../agents/built-in.js';
import { evaluate } from '../../../agents/evaluate.js';
import { makeFor, playEpisode } from '../../../agents/play.js';
import { solve } from '../../../agents/solve/solve.js';
import { train } from '../../../agents/training/train.js';
import { make, registerGhostMind, registerObservation } from '../../../env/index.js';

const BERKELEY = 'PacMan-Berkeley-v0';
const { optimalValue } = JSON.parse(readFileSync('test/fixtures/berkeley/values.json', 'utf8'));
const mazeOf = (...rows: string[]) => ({ text: rows.join('\n') });
const ring = { maze: { text: optimalValue[0].maze } };

/** The mean discounted reward of real games, and its standard error. */
async function sampleValue(agent, id, options, discount, games) {
  const env = makeFor(agent, id, options);
  const returns = [];
  for (let seed = 0; seed < games; seed++) {
    let [sum, step] = [0, -1];
    for await (const { reward } of playEpisode(agent, env, seed))
      sum += reward * discount ** Math.max(step++, 0);
    returns.push(sum);
  }
  const mean = returns.reduce((a, b) => a + b) / games;
  return { mean, error: Math.hypot(...returns.map((sum) => sum - mean)) / games };
}

test.each(optimalValue)(
  "$name at $discount has the value from Berkeley's engine",
  async ({ maze, discount, value }) => {
    const solution = solve(BERKELEY, { discount, options: { maze: { text: maze } } });
    expect(solution.value).toBeCloseTo(value, 5);
    expect(await solution.exactValue(solution.agent)).toBeCloseTo(value, 5);
  },
);

test('a corridor has the value worked out by hand', () => {
  const options = { maze: mazeOf('%%%%%', '%P..%', '%%%%%'), rewards: { dot: 1, clear: 10, step: -0.5 } };
  expect(solve(BERKELEY, { discount: 0.5, options }).value).toBeCloseTo(0.5 + 0.5 * 10.5, 9);
  expect(solve(BERKELEY, { discount: 0, options }).value).toBe(0.5);
});

const loop = mazeOf('%%%%%', '%P .%', '% % %', '%o G%', '%%%%%');

test.each([
  [
    'PacMan-Classic-v0',
    { maze: loop, rules: { lives: 1, frightTicks: 4, fruitTicks: 2, scatterTicks: 2, chaseTicks: 2 } },
  ],
  ['PacMan-Kata-v0', { maze: loop, rewards: 'score', terminalOnLifeLoss: true }],
  [
    'PacMan-Duel-v0',
    { maze: loop, maxSteps: 100, rules: { lives: 1, scatterTicks: 2, chaseTicks: 2, frightTicks: 2 } },
  ],
  ['PacMan-Patrol-v0', { maze: loop, rules: { laps: 2 } }],
  [
    'PacMan-Lonely-v0',
    {
      width: 3,
      height: 2,
      pellets: [
        [0, 0],
        [2, 1],
      ],
      maxSteps: 100,
    },
  ],
  ['PacMan-Cells-v0', {}],
  [BERKELEY, { maze: loop, ghostMinds: 'directional' }],
])('exact values match real games of %s', async (id, options) => {
  const solution = solve(id, { discount: 0.8, options });
  for (const agent of [solution.agent, builtInAgent('random')]) {
    const exact = await solution.exactValue(agent);
    const { mean, error } = await sampleValue(agent, id, options, 0.8, 100);
    expect(Math.abs(mean - exact)).toBeLessThan(4 * error + 1e-6);
    expect(exact).toBeLessThanOrEqual(solution.value + 1e-6);
  }
});

test('an agent is shown its own observation of each state', async () => {
  const solution = solve(BERKELEY, { discount: 0.9, options: ring });
  const agent = {
    name: 'reader',
    envOptions: { observation: 'grid' },
    act: ({ observation }) =>
      1 + (observation.reduce((sum, value, index) => sum + value * index * index, 0) % 4),
  };
  const { mean, error } = await sampleValue(agent, BERKELEY, ring, 0.9, 300);
  expect(Math.abs(mean - (await solution.exactValue(agent)))).toBeLessThan(4 * error);
});

test.each([
  ['PacMan-Classic-v0', { maxStates: 2000 }, /too big to solve within the limit of 2,000 states/],
  [BERKELEY, { maxStates: 500, options: { maze: mazeOf('%P.%', ...Array(30).fill('%GG%')) } }, /too big/],
  [
    BERKELEY,
    { maxStates: 50, options: ring },
    /dots \(it has \d+\) or ghosts \(1\), or raise.*eval AGENT search/,
  ],
  [BERKELEY, ring, /Give it as \{ options: \{ maze \} \}/],
  ['PacMan-Procedural-v0', {}, /needs a single one/],
  ['PacMan-Tiny-v0', { options: { stickyActions: 0.25 } }, /does not model/],
  ['PacMan-Tiny-v0', { discount: 1 }, /Bad setting "discount"/],
])('%s with %j is refused', (id, settings, message) => {
  expect(() => solve(id, settings)).toThrow(message);
});

test('agents that cannot be measured are refused', async () => {
  const { exactValue, agent } = solve(BERKELEY, { options: ring });
  const idle = { name: 'idle', act: () => 0 };
  await expect(exactValue({ ...idle, envOptions: { frameStack: 2 } })).rejects.toThrow('stacks frames');
  await expect(exactValue({ ...idle, observationSpace: { type: 'discrete', n: 3 } })).rejects.toThrow(
    'one of 3 states',
  );
  await expect(exactValue({ ...idle, act: () => 9 })).rejects.toThrow(/action/);
  await expect(exactValue(idle.act)).rejects.toThrow('An agent is an object with');
  let turns = 0;
  await expect(exactValue({ ...idle, act: () => turns++ % 5 })).rejects.toThrow('two different moves');
  await expect(solve().exactValue(agent)).rejects.toThrow('only the game that was solved');
});

test('a table is measured only on the walls and dots that it learned', async () => {
  const maze = mazeOf('%P  .%');
  const { agent } = await train({ algo: 'q', env: BERKELEY, envOptions: { maze }, episodes: 50 });
  const valueOn = (row: string) =>
    solve(BERKELEY, { discount: 0.5, options: { maze: mazeOf(row) } }).exactValue(agent);
  await expect(valueOn('%.  P%')).rejects.toThrow('on another maze');
  const options = { maze: mazeOf('%.  P%') };
  await expect(evaluate(agent, BERKELEY, { options })).rejects.toThrow('on another maze');
  expect(() => makeFor(agent, BERKELEY, options)).toThrow('on another maze');
  const elsewhere = make(BERKELEY, { ...options, observation: 'discrete' });
  await expect(playEpisode(agent, elsewhere).next()).rejects.toThrow('on another maze');
  expect(await valueOn('% P .%')).toBe(-1 + 0.5 * 509);
});

describe("a user's code that reads what the solver merges", () => {
  function solveWithMind(read) {
    registerGhostMind('reader', ({ choices, state }) => choices[read(state()) % choices.length]);
    return solve(BERKELEY, { options: { ...ring, ghostMinds: 'reader' } });
  }

  test.each([
    ['tick', (state) => state.details.tick],
    ['mouthOpen', (state) => Number(state.details.mouthOpen)],
    ['ghostCount', (state) => state.ghostCount.total],
    ['points', (state) => Math.abs(state.points)],
  ])('is refused: a mind that reads %s', (name, read) => {
    expect(() => solveWithMind(read)).toThrow(`reads "${name}"`);
    const env = make(BERKELEY, { ...ring, ghostMinds: 'reader' });
    env.reset({ seed: 0 });
    expect(env.step(0).terminated).toBe(false);
  });

  test('is refused: an observation of the score, and an agent that reads the clock', async () => {
    const { exactValue } = solve(BERKELEY, { options: ring });
    const encode = (game, out) => void (out[0] = Number(game.score > 0));
    registerObservation('ahead', { space: { type: 'discrete', n: 2 }, encode });
    const observer = { name: 'observer', envOptions: { observation: 'ahead' }, act: () => 0 };
    await expect(exactValue(observer)).rejects.toThrow('reads "score"');
    const timer = { name: 'timer', act: ({ fork }) => fork().state().details.tick % 5 };
    await expect(exactValue(timer)).rejects.toThrow('reads "tick"');
  });

  test('a mind that reads the rest of the state has its exact value', async () => {
    const { value, agent } = solveWithMind((state) => state.pacman[0]);
    expect((await sampleValue(agent, BERKELEY, {}, 0.99, 2)).mean).toBeCloseTo(value, 6);
  });
});
