// Short runs that fail when learning breaks. They use the build, since TF.js is far slower in jest's sandbox.
import { execFileSync } from 'node:child_process';
import { backend } from './backend-under-test.js';

const RUNS = `
import { make } from 'pacman-gym';
import { evaluate, solve, train } from 'pacman-gym/agents';
const { backend, algo, small, tiny } = JSON.parse(process.argv[1]);
const learn = async (options) => (await train({ algo, threads: 1, evalEpisodes: 0, ...options })).agent;

const onSmall = await learn({ env: 'PacMan-Small-v0', ...small });

const maze = { text: ['%%%%%%%', '%P%...%', '%.%.%.%', '%...%.%', '%%%%%%%'].join('\\n') };
const cnn = await learn({
  env: 'PacMan-Tiny-v0',
  envOptions: { maze, observation: 'grid', maxSteps: 20 },
  steps: 6000,
  backend,
  hyperparameters: { ...tiny, network: 'cnn', discount: 0.9, learningRate: 0.003 },
});
const solution = solve('PacMan-Tiny-v0', { options: { maze } });

const walledIn = { text: ['%%%%%%', '%P%..%', '%%%%%%'].join('\\n') };
const envOptions = { maze: walledIn, maxSteps: 2, rewards: { step: 1 } };
const hyperparameters = { ...tiny, discount: 0.8, learningRate: 0.01 };
const cutShort = await learn({ env: 'PacMan-Tiny-v0', envOptions, steps: 6000, hyperparameters });
const env = make('PacMan-Tiny-v0', envOptions);

console.log(JSON.stringify({
  clearRate: (await evaluate(onSmall, undefined, { episodes: 100, seed: 1000 })).clearRate,
  cnnShare: (await solution.exactValue(cnn)) / solution.value,
  value: cutShort.explain({ observation: env.reset({ seed: 0 }).observation, actionMask: env.actionMask() }).value,
}));
`;

describe.each([
  {
    algo: 'ppo',
    clears: 0.8,
    small: { steps: 100_000, hyperparameters: { games: 32, batchSize: 256, discount: 0.95 } },
    tiny: { games: 16, rolloutSteps: 16, batchSize: 64, entropyWeight: 0.1, hidden: [32] },
  },
  {
    algo: 'dqn',
    // So short a run varies from 50% to 95% with the seed and the backend's rounding. A broken one clears none.
    clears: 0.3,
    small: { steps: 80_000, hyperparameters: { discount: 0.95 } },
    tiny: { games: 16, warmUpSteps: 64, batchSize: 64, targetInterval: 10, hidden: [32] },
  },
])('$algo', (settings) => {
  let results;
  beforeAll(() => {
    const args = ['--input-type=module', '-e', RUNS, JSON.stringify({ backend, ...settings })];
    results = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  });

  test('learns to clear Small', () => expect(results.clearRate).toBeGreaterThan(settings.clears));

  test('a CNN finds the best way round a maze from its planes', () =>
    expect(results.cnnShare).toBeGreaterThan(0.98));

  // Each step pays 1, and episodes are cut short after two. With no end in sight, that is worth 1 / (1 - 0.8).
  test('a truncated episode is not taken for a finished one', () => expect(results.value).toBeCloseTo(5, 0));
});

describe('PPO on the kernels', () => {
  const run = (code: string) => {
    const imports =
      "import { evaluate, train } from 'pacman-gym/agents'; const quiet = { threads: 1, evalEpisodes: 0 };";
    return JSON.parse(
      execFileSync(process.execPath, ['--input-type=module', '-e', imports + code], { encoding: 'utf8' }),
    );
  };

  test.each(['local', 'grid'])('learns Small from %s with no hyperparameters', (observation) => {
    const score = run(`
      const { agent } = await train({ ...quiet, env: 'PacMan-Small-v0', envOptions: { observation: '${observation}' }, steps: 5e5 });
      console.log((await evaluate(agent, undefined, { episodes: 100, seed: 1000 })).score.mean);`);
    // Random moves score 600.
    expect(score).toBeGreaterThan(1100);
  });

  // He sees only where he is, so without memory he cannot tell which end he has been to.
  test('with memory, it eats unseen dots at both ends of a corridor', () => {
    const [without, remembering] = run(`
      const { registerObservation } = await import('pacman-gym');
      const space = { type: 'box', dtype: 'float32', shape: [7], low: 0, high: 1 };
      registerObservation('place', { space, encode: ({ self }, out) => void (out[self.x] = 1) });
      const maze = { text: ['%%%%%%%', '%. P .%', '%%%%%%%'].join('\\n') };
      const envOptions = { maze, observation: 'place', maxSteps: 12 };
      const scores = [];
      for (const memory of [0, 32]) {
        const hyperparameters = { memory, hidden: [32], games: 16, batchSize: 128, gaeLambda: 0.95, entropyWeight: 0.05 };
        const { agent } = await train({ ...quiet, env: 'PacMan-Tiny-v0', envOptions, steps: 6e4, hyperparameters });
        scores.push((await evaluate(agent, undefined, { episodes: 1 })).clearRate);
      }
      console.log(JSON.stringify(scores));`);
    expect([without, remembering]).toEqual([0, 1]);
  });
});
