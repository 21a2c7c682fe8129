import { readFileSync } from 'node:fs';
import { evaluate } from '../../../agents/evaluate.js';
import { loadAgent } from '../../../agents/load.js';
import { solve } from '../../../agents/solve/solve.js';
import { linearQ } from '../../../agents/tabular/linear-q.js';
import { qLearning } from '../../../agents/tabular/q.js';

const envId = 'PacMan-Berkeley-v0';
const ring = {
  maze: { text: JSON.parse(readFileSync('test/fixtures/berkeley/values.json', 'utf8')).optimalValue[0].maze },
};

function learn(algorithm, episodes, envOptions, hyperparameters = {}) {
  const learner = algorithm.createLearner({ envId, envOptions, hyperparameters, seed: 'train/0' });
  for (let episode = 0; episode < episodes; episode++) learner.learn(episode / episodes);
  return learner;
}

function agentOf(algorithm, learner) {
  const policy = algorithm.readPolicy(JSON.parse(JSON.stringify(learner.savePolicy())));
  return { name: 'learned', envId, envOptions: learner.envOptions, ...policy };
}

test('tabular Q comes within 2% of perfect play on the ring', async () => {
  const { value, exactValue } = solve(envId, { options: ring });
  expect(await exactValue(agentOf(qLearning, learn(qLearning, 0, ring)))).toBeLessThan(0);
  const learner = learn(qLearning, 3000, ring, { initialValue: 520 });
  expect(await exactValue(agentOf(qLearning, learner))).toBeGreaterThan(0.98 * value);
});

test('linear Q learns to seek dots and shun ghosts in 50 games', async () => {
  const learner = learn(linearQ, 50, {});
  const { ghostsNear, eatsDot, dotDistance } = learner.savePolicy();
  expect([ghostsNear, eatsDot, dotDistance].map(Math.sign)).toEqual([-1, 1, -1]);
  expect((await evaluate(agentOf(linearQ, learner), envId, { episodes: 40 })).clearRate).toBeGreaterThan(0.7);
});

test('a step that is cut short keeps its future, and a last step has none', () => {
  const settings = { initialValue: 1000, learningRate: 1, discount: 0.5, anneal: false };
  const learned = (text) =>
    learn(qLearning, 20, { maze: { text }, maxSteps: 1 }, settings).savePolicy().rows[0][1];
  const RIGHT = 2;
  expect(learned('%P .%')[RIGHT]).toBe(-1 + 0.5 * 1000);
  expect(learned('%P.%')[RIGHT]).toBe(-1 + 10 + 500);
});

test.each([
  ['tabular', qLearning],
  ['linear', linearQ],
])('%s Q goes on from a saved state as if never stopped', (_, algorithm) => {
  const [whole, resumed] = [10, 0].map((episodes) => learn(algorithm, episodes, ring));
  const state = whole.saveState();
  const rounds = [0.1, 0.2].map((progress) => whole.learn(progress));
  resumed.loadState(state);
  expect([0.1, 0.2].map((progress) => resumed.learn(progress))).toEqual(rounds);
  expect(resumed.savePolicy()).toEqual(whole.savePolicy());
});

describe('a table of release 0.1.0, whose state numbers left out the sticky action,', () => {
  const FILE = 'test/fixtures/tabular/sticky-0.1.0.json';

  test('plays as it did in that release', async () => {
    const { clearRate, score } = await evaluate(await loadAgent(FILE), undefined, { episodes: 20 });
    expect([clearRate, score.mean]).toEqual([0.75, 264.75]);
  });

  test('goes on learning from its rows, whatever the last action was', () => {
    const { envOptions, observationSpace, policy } = JSON.parse(readFileSync(FILE, 'utf8'));
    const learner = learn(qLearning, 0, envOptions);
    learner.loadState({ episodes: 300, saved: policy });
    const rows = new Map(learner.savePolicy().rows);
    expect(rows.size).toBe(5 * policy.rows.length);
    for (const [state, row] of policy.rows) expect(rows.get(state + 3 * observationSpace.n)).toEqual(row);
  });
});

test('epsilon and annealing change what is learned', () => {
  const tables = [{}, { epsilon: 1 }, { anneal: false }].map((settings) =>
    learn(qLearning, 20, ring, settings).savePolicy(),
  );
  expect(new Set(tables.map((table) => JSON.stringify(table))).size).toBe(3);
});

test('bad settings and damaged policies are refused', () => {
  expect(() => learn(qLearning, 0, { observation: 'grid' })).toThrow('only the "discrete" observation');
  expect(() => learn(qLearning, 0, {})).toThrow(/cannot number the states.*there are more than.*linear-q/);
  expect(() =>
    qLearning.createLearner({ envId: 'PacMan-Classic-v0', envOptions: ring, hyperparameters: {}, seed: '' }),
  ).toThrow(/classic rules.*in PacMan-Berkeley-v0/);
  expect(() => learn(qLearning, 0, ring, { alpha: 1 })).toThrow('called "learningRate"');
  expect(() => learn(linearQ, 0, ring, { gamma: 1 })).toThrow('called "discount"');
  expect(() => learn(qLearning, 0, ring, { epsilom: 1 })).toThrow('Did you mean "epsilon"?');
  expect(() => learn(linearQ, 0, ring, { discount: 2 })).toThrow('Bad hyperparameter "discount"');
  expect(() => qLearning.readPolicy({ initialValue: 0, rows: [[1, [0]]] })).toThrow('Q table');
  expect(() => linearQ.readPolicy({ bias: 1 })).toThrow('Missing weight');
});
