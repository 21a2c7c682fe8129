import fc from 'fast-check';
import { runBenchmark } from '../../../agents/benchmark/run.js';
import { builtInAgent } from '../../../agents/built-in.js';
import { evaluate } from '../../../agents/evaluate.js';
import { decodeActions, encodeActions } from '../../../evaluation/benchmark/actions.js';
import { HeldOutGames } from '../../../evaluation/benchmark/held-out.js';
import { withChecksum } from '../../../evaluation/benchmark/submission.js';
import { taskNamed } from '../../../evaluation/benchmark/tasks.js';
import { verifySubmission } from '../../../evaluation/benchmark/verify.js';

const task = taskNamed('rules-v0');
let text: string;

beforeAll(async () => {
  text = JSON.stringify(
    await runBenchmark(() => builtInAgent('random'), { name: 'mine', tasks: [task.name] }),
  );
});

/** Verifies the file after an edit. A careful forger mends the checksums. */
function verifyEdited(edit, { mendsChecksums = true } = {}) {
  const file = JSON.parse(text);
  const [result] = file.tasks;
  edit({ file, result, run: result.runs[0], episode: result.runs[0].episodes[3] });
  if (mendsChecksums) result.runs = result.runs.map(withChecksum);
  return verifySubmission(file);
}

const editActions = (episode, edit) =>
  (episode.actions = encodeActions(edit([...decodeActions(episode.actions)])));

test('actions keep their stored form', () => {
  expect(encodeActions([0, 1, 1, 2, 2, 2, 3, ...Array(12).fill(4)])).toBe('ALWexp');
  const lists = fc
    .array(fc.tuple(fc.nat(4), fc.nat(25)))
    .map((runs) => runs.flatMap(([action, n]) => Array(n).fill(action)));
  fc.assert(
    fc.property(lists, (actions) => void expect([...decodeActions(encodeActions(actions))]).toEqual(actions)),
    { seed: 1 },
  );
});

test("the episodes are evaluation's own, and a score is a share of the ceiling above random play", async () => {
  const settings = { options: task.testOptions, episodes: task.episodes, seed: 'rules-v0/2' };
  const { episodes } = await evaluate(builtInAgent('random'), task.envId, settings);
  const floor = task.randomShare * 732;
  expect(verifySubmission(text).tasks[0].episodes[2]).toEqual(
    episodes.map(({ score }) => expect.closeTo((100 * (score - floor)) / (732 - floor), 9)),
  );
});

test('a file that a tool has indented, sorted or given a byte-order mark still verifies', () => {
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  const saved = `\uFEFF${JSON.stringify(JSON.parse(text), sorted, 2).replaceAll('\n', '\r\n')}`;
  expect(verifySubmission(saved)).toEqual(verifySubmission(text));
});

test.each([
  [
    'a score',
    ({ episode }) => episode.score++,
    /seed 0, episode 3 is recorded with \d+ points, but its actions score/,
  ],
  [
    'the actions',
    ({ episode }) => editActions(episode, (all) => all.fill(3)),
    /episode 3 (is recorded|runs out|has more)/,
  ],
  [
    'a lost action',
    ({ episode }) => editActions(episode, (all) => all.slice(0, -1)),
    /episode 3 runs out of actions/,
  ],
  ['an added action', ({ episode }) => (episode.actions += 'A'), /episode 3 has more actions/],
  ['an unknown letter', ({ episode }) => (episode.actions += 'z'), /Expected letters/],
  ["an episode's seed", ({ episode }) => (episode.seed = 'eval/0/3'), /episode 3 has the seed "eval\/0\/3"/],
  ['a training seed', ({ run }) => (run.seed = 5), /has \[5,1,2\] for its training seeds/],
  ['a missing run', ({ result }) => result.runs.pop(), /has \[0,1\] for its training seeds/],
  ['a missing episode', ({ run }) => run.episodes.pop(), /has 31 episodes, and the task has 32/],
  ['a copied episode', ({ run, episode }) => (run.episodes[0] = episode), /episode 0 has the seed/],
  [
    "another seed's actions",
    ({ result: { runs } }) =>
      runs[0].episodes.forEach((own, k) => Object.assign(own, runs[1].episodes[k], { seed: own.seed })),
    /seed 0, episode/,
  ],
  ['an option', ({ result }) => result.options.maxSteps++, /2501 for the option "maxSteps"/],
  ['an added option', ({ result }) => (result.options.numGhosts = 0), /0 for the option "numGhosts"/],
  ['a variant', ({ result }) => result.options.variants.pop(), /the option "variants"/],
  ['the game', ({ result }) => (result.envId = 'PacMan-Small-v0'), /for its game/],
  ['the task', ({ result }) => (result.task = 'rules-v7'), /Unknown benchmark task "rules-v7"/],
  ['a task twice', ({ file, result }) => file.tasks.push(result), /is there twice/],
  ['no task', ({ file }) => (file.tasks = []), /"tasks"/],
  ['steps past the budget', ({ run }) => (run.steps = task.budget + 1), /and the budget is 1048576/],
  ['a figure of its own', ({ result }) => (result.score = 99), /Unknown result field "tasks.0.score"/],
  ['a newer format', ({ file }) => file.version++, /Upgrade pacman-gym/],
])('it refuses %s, even with mended checksums', (_, edit, message) => {
  expect(() => verifyEdited(edit)).toThrow(message);
});

test.each([
  // Pac-Man starts out going left, so a no-op does the same.
  [
    'an action that changes no game',
    ({ run }) =>
      editActions(
        run.episodes.find(({ actions }) => actions[0] === 'A'),
        (all) => all.with(0, 3),
      ),
  ],
  ['the count of steps', ({ run }) => run.steps++],
  ['the mark for seeing the state', ({ run }) => (run.seesState = true)],
])('only the checksum notices %s', (_, edit) => {
  expect(() => verifyEdited(edit, { mendsChecksums: false })).toThrow('seed 0, does not match its checksum');
  expect(verifyEdited(edit).name).toBe('mine');
});

test('what is no result file is named as such', () => {
  expect(() => verifySubmission(text.slice(0, 500))).toThrow('not valid JSON');
  for (const other of ['null', '[]', { format: 'pacman-gym-results' }])
    expect(() => verifySubmission(other)).toThrow('not a benchmark result');
});

describe('against learned ghosts', () => {
  const opponents = taskNamed('opponents-v0');

  /** Pac-Man takes his first open direction. */
  function play(task, beforeStep = (games) => void games) {
    const games = new HeldOutGames({ ...task, episodes: 3 }, 0);
    while (!games.done) {
      beforeStep(games);
      const { actionMasks } = games.observe();
      games.step(games.active.map((_, row) => actionMasks.subarray(5 * row).indexOf(1, 1)));
    }
    return games.results('').episodes;
  }

  test('the teams take the episodes in turn', () => {
    const [first, second] = opponents.opponents;
    const [own, ofFirst, ofSecond] = [opponents.opponents, [first], [second]].map((teams) =>
      play({ ...opponents, opponents: teams }),
    );
    expect([own[0], own[1]]).toEqual([ofFirst[0], ofSecond[1]]);
    expect(ofFirst).not.toEqual(ofSecond);
  });

  test("a refused action leaves the ghosts' chance as it was", () => {
    expect(play(opponents, (games) => expect(() => games.step([])).toThrow('Expected'))).toEqual(
      play(opponents),
    );
  });
});
