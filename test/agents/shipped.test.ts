import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { evaluate } from '../../agents/evaluate.js';
import { loadAgent, shippedAgents } from '../../agents/load.js';
import { ARCADE_START, SHIPPED } from '../../bench/recipes.js';

test.each([
  ['ppo-classic', {}],
  ['ppo-procedural', { split: 'test' }],
  ['dqn-small', {}],
  ['cnn-small', {}],
] as const)('%s still clears its game', async (name, options) => {
  const agent = await loadAgent(name);
  expect(agent.name).toBe(name);
  expect((await evaluate(agent, undefined, { episodes: 20, options })).clearRate).toBeGreaterThanOrEqual(0.9);
});

test('local-procedural still clears most unseen mazes', async () => {
  const { clearRate } = await evaluate(await loadAgent('local-procedural'), undefined, { episodes: 100 });
  expect(clearRate).toBeGreaterThan(0.65);
});

test('ppo-arcade still scores a fifth of a perfect game', () => {
  // Long games run from the build, where the engine is several times faster than under Jest.
  const command = 'dist/cli/main.js eval ppo-arcade --episodes 16 --seed tests --json'.split(' ');
  const [{ score }] = JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' })).agents;
  expect(score.mean).toBeGreaterThan(365_600 / 5);
});

test('the manual gives the command that made each', () => {
  const manual = readFileSync('docs/networks.md', 'utf8')
    .replace(/ \\\n +/g, ' ')
    .replaceAll("'", '');
  expect(shippedAgents().sort()).toEqual(Object.keys(SHIPPED).sort());
  expect(manual).toContain(`train ${ARCADE_START.recipe} --out ${ARCADE_START.out} --seed 0\n`);
  for (const [name, recipe] of Object.entries(SHIPPED)) {
    const { envId, training } = JSON.parse(readFileSync(`agents/shipped/${name}.json`, 'utf8'));
    expect(manual).toContain(`pacman-gym train ${recipe} --seed ${training.seed}\n`);
    expect(recipe).toContain(`--env ${envId} `);
    expect(Number(/--steps (\S+)/.exec(recipe)![1])).toBe(training.budget.amount);
    for (const [, key, value] of recipe.matchAll(/--hyper (\w+)=(\S+)/g)) {
      expect(JSON.stringify(training.hyperparameters[key]).replaceAll('"', '')).toBe(value);
    }
  }
});
