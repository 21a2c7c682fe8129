import { createRandom } from '../../../env/index.js';
import { drawBlueprint } from '../../../agents/deep/blueprint.js';
import { GhostCollector } from '../../../agents/deep/ghost-collector.js';
import { setUpMatch } from '../../../agents/deep/match-setup.js';
import { PPO } from '../../../agents/deep/ppo.js';
import { Rollout } from '../../../agents/deep/rollout.js';
import { Threads } from '../../../agents/deep/threads.js';
import { createWorkspace } from '../../../agents/deep/workspace.js';

const STEPS = 100;

/** One game of one ghost that is paid 1 a step, with a network that has no preference and numbers its values 1, 2, 3... */
function collecting(envOptions: object) {
  const ghostRewards = { catch: 0, eaten: 0, step: 1 };
  const given = { numGhosts: 1, ghostRewards, rules: { lives: 99 }, ...envOptions };
  const task = { envId: 'PacMan-Classic-v0', envOptions: given, player: 'ghosts' as const };
  const { options, plan } = setUpMatch(task);
  const hyperparameters = {
    ...PPO.defaults(plan.space, 'mlp'),
    games: 1,
    rolloutSteps: STEPS,
    discount: 0.5,
  };
  const layout = { space: plan.space, heads: PPO.heads, weightSpecs: [{ name: 'none', shape: [1] }] };
  const blueprint = drawBlueprint(
    PPO,
    { ...task, envOptions: options, seed: '0', hyperparameters },
    layout,
    hyperparameters as never,
    {
      usesKernels: false,
      needsMainThread: true,
      scales: [],
    },
  );
  const workspace = createWorkspace(blueprint, new Threads());
  const rollout = new Rollout(plan.space, 1, STEPS, 0, workspace.allocate);
  let asked = 0;
  const network = { forward: () => [new Float32Array(5), Float32Array.of(++asked)] };
  const collector = new GhostCollector(workspace, network as never, rollout);
  const { contest } = workspace.games;
  contest.meet(0, 'random');
  const rng = createRandom(0);
  return () => {
    contest.beginRound(rng, 0);
    collector.collect();
    const moves = [...rollout.filledRows()].map((row) => ({
      mask: [...rollout.masks.subarray(5 * row, 5 * row + 5)],
      action: rollout.actions[row],
      steps: 1 + rollout.extraSteps[row],
      reward: rollout.rewards[row],
      value: rollout.values[row],
      nextValue: rollout.finalValues[row],
      ended: rollout.ended[row],
    }));
    return { moves, asked };
  };
}

test('only choices are kept, each with the discounted rewards up to the next, and none is lost between rounds', () => {
  const collect = collecting({});
  const [first, second] = [collect().moves, collect().moves];
  const moves = [...first, ...second];
  for (const { mask, action, steps, reward } of moves) {
    expect([mask[0], mask[action]]).toEqual([0, 1]);
    expect(mask.filter(Boolean).length).toBeGreaterThan(1);
    expect(reward).toBeCloseTo(2 - 0.5 ** (steps - 1));
  }
  expect(moves.length).toBeGreaterThan(15);
  expect(moves.length).toBeLessThan(STEPS / 2);
  const steps = moves.reduce((sum, move) => sum + move.steps, 0);
  expect(steps).toBeGreaterThan(2 * STEPS - 30);
  expect(steps).toBeLessThanOrEqual(2 * STEPS);
  // A round's last move is valued by the choice that followed it, which opens the next round.
  expect(first.map(({ ended }) => ended).join('')).toMatch(/^0+1$/);
  expect(second[0].value - first.at(-1).nextValue).toBeLessThanOrEqual(1);
  expect(second[0].value).toBeGreaterThanOrEqual(first.at(-1).nextValue);
});

test('a slow ghost that waits on a junction makes one move of it', () => {
  const { moves, asked } = collecting({ rules: { lives: 99, ghostSpeed: 0.3 } })();
  expect(moves.length).toBeGreaterThan(1);
  expect(asked).toBeGreaterThanOrEqual(3 * moves.length);
});

test('a truncated move keeps a future', () => {
  const cutShort = collecting({ maxSteps: 25 })().moves.filter(({ ended }) => ended);
  expect(cutShort).toHaveLength(4);
  for (const { value, nextValue } of cutShort) expect(nextValue).toBe(value);
});
