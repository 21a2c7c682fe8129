import { make } from '../../../env/index.js';
import { BenchmarkRun } from '../../../evaluation/benchmark/run.js';
import { TASK_NAMES, taskNamed } from '../../../evaluation/benchmark/tasks.js';

const runOf = (task: string, settings = {}) => new BenchmarkRun(task, { seed: 0, ...settings });
const seedsIn = (envs) => Array.from({ length: envs.numEnvs }, (_, game) => envs.episodeSeed(game));

test("a run's envs share one budget, and a step past it moves no game", () => {
  const run = runOf('rules-v0', { steps: 10 });
  const [four, one] = [run.makeVec(4), run.makeVec(1)];
  for (const envs of [four, one]) envs.reset();
  expect(() => four.step([9, 9, 9, 9])).toThrow(/action/);
  four.step([3, 3, 3, 3]);
  four.step([3, 3, 3, 3]);
  one.step([3]);
  const before = four.scene(0);
  expect(() => four.step([3, 3, 3, 3])).toThrow('1 of its 10 steps left, which is too few for 4 more');
  expect(four.scene(0)).toEqual(before);
  one.step([3]);
  expect(run.stepsLeft).toBe(0);
});

test('games repeat for a training seed, and differ between seeds and between envs', () => {
  const deal = (run, seed?) => {
    const envs = run.makeVec(2);
    envs.reset({ seed });
    return seedsIn(envs);
  };
  const run = runOf('rules-v0');
  const [first, second] = [deal(run), deal(run)];
  expect(deal(runOf('rules-v0'))).toEqual(first);
  expect(deal(run, 7)).toEqual(deal(run, 7));
  const other = runOf('rules-v0', { seed: 1 });
  expect(new Set([first, second, deal(run, 7), deal(other), deal(other, 7)].flat()).size).toBe(10);
});

test.each(TASK_NAMES)('%s never deals a held-out episode, whatever the seed', (task) => {
  const run = runOf(task);
  const heldOut = run.heldOutGames();
  const envs = run.makeVec(1);
  for (const { slot, seed } of heldOut.active) {
    envs.reset({ seed: [seed] });
    expect(envs.episodeSeed(0)).not.toBe(heldOut.envs.episodeSeed(slot));
  }
  expect(() => envs.reset({ seed: heldOut.envs.episodeSeed(0) })).toThrow("an episode's own seed");
  expect(() => envs.reset({ state: heldOut.envs.state(0) })).toThrow('cannot start from a state');
  expect(() => envs.restore(heldOut.envs.snapshot(0))).toThrow('cannot start from a snapshot');
});

test('mazes-v0 deals only its training mazes, and evaluates on none of their walls', () => {
  const { envId, trainOptions } = taskNamed('mazes-v0');
  const run = runOf('mazes-v0');
  const envs = run.makeVec(64);
  const dealt = [...new Set(envs.reset().infos.mazeId)].sort();
  expect(dealt).toEqual([0, 2, 4]);
  expect(() => envs.reset({ mazeId: 1 })).toThrow('not one of');
  expect(() => envs.setNextEpisodes({ games: [0], mazeIds: [6] })).toThrow('not one of');

  const env = make(envId, trainOptions);
  const trained = dealt.map((mazeId) => (env.reset({ mazeId }), String(env.state().map)));
  const heldOut = run.heldOutGames();
  const played = heldOut.active.map(({ slot }) => String(heldOut.envs.state(slot).map));
  expect(new Set([...trained, ...played]).size).toBeGreaterThan(played.length);
  expect(played.filter((map) => trained.includes(map))).toEqual([]);
});

test('rules-v0 has no held-out variant to deal', () => {
  const envs = runOf('rules-v0').makeVec(1);
  for (const variant of taskNamed('rules-v0').testOptions.variants)
    expect(envs.options.variants).not.toContainEqual(variant);
  expect(() => envs.reset({ variantId: 4 })).toThrow('not one of');
});

test.each(['split', 'variants', 'maze', 'rules', 'observation', 'frameSkip', 'frameStack'])(
  'the option %s is refused',
  (name) => {
    expect(() => runOf('mazes-v0').makeVec(1, { [name]: 2 })).toThrow(`do not take the option "${name}"`);
  },
);

test('rewards are free to choose', () => {
  const envs = runOf('memory-v0').makeVec(1, { rewards: { step: -7, dot: 0 } });
  envs.reset();
  expect(envs.step([3]).rewards[0]).toBe(-7);
});

test.each(['state', 'snapshot'])('%s() marks the run as seeing the state', (method) => {
  const run = runOf('memory-v0');
  const envs = run.makeVec(1);
  envs.reset();
  expect(run.ledger.seesState).toBe(false);
  envs[method](0);
  expect(run.ledger.seesState).toBe(true);
});
