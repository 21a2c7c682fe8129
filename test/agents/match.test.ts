import { bestActions } from '../../agents/actions.js';
import {
  type Agent,
  builtInAgent,
  combineRuns,
  compareResults,
  evaluate,
  loadAgent,
  makeMatch,
  playMatch,
} from '../../agents/index.js';
import { verifyReplay } from '../../env/index.js';
import { EvaluationRun, parseResults } from '../../evaluation/index.js';

const SMALL = 'PacMan-Small-v0';
const greedy = builtInAgent('greedy');
const episodes = 6;

/** Takes the way that is closest to Pac-Man, by the ghosts' `features`. */
const chaser: Agent = {
  name: 'chaser',
  act: ({ observation, actionMask }) =>
    bestActions([-1, ...[0, 1, 2, 3].map((way) => observation[6 * way + 2])], actionMask)[0],
};

let trained: Agent;
beforeAll(async () => void (trained = await loadAgent('ghosts-classic')));

test('a team that always answers with the no-op is the built-in ghosts', async () => {
  const idle = await evaluate(greedy, SMALL, { episodes, ghosts: { name: 'idle', act: () => 0 } });
  const plain = await evaluate(greedy, SMALL, { episodes });
  expect(idle.episodes).toEqual(plain.episodes);
  expect([idle.ghosts, idle.version, plain.ghosts, plain.version]).toEqual([
    { name: 'idle' },
    2,
    undefined,
    1,
  ]);
  expect((await evaluate(greedy, SMALL, { episodes, ghosts: chaser })).episodes).not.toEqual(plain.episodes);
});

test('a ghost is asked only when it has a choice, and has a state of its own', async () => {
  const ways = new Set<number>();
  const states = new Map<object, number>();
  const team: Agent<object> = {
    name: 'watched',
    initialState: () => ({}),
    async act({ actionMask, ghost, state }) {
      ways.add(actionMask.reduce((sum, open) => sum + open, -1));
      expect(states.get(state) ?? ghost).toBe(ghost);
      states.set(state, ghost);
      return 0;
    },
  };
  await evaluate(greedy, 'PacMan-Classic-v0', { episodes: 2, ghosts: team, options: { maxSteps: 200 } });
  expect([...ways].sort()).toEqual([2, 3]);
  expect([...states.values()].sort()).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
});

test('a trained team plays the same games in any batch, when watched, and in a replay', async () => {
  const pacman = await loadAgent('ppo-procedural');
  const settings = { episodes, ghosts: trained, options: { maxSteps: 150 } };
  const results = await evaluate(pacman, 'PacMan-Classic-v0', settings);
  expect(await evaluate(pacman, 'PacMan-Classic-v0', { ...settings, batchSize: 2 })).toEqual(results);

  const env = makeMatch(pacman, trained, 'PacMan-Classic-v0', settings.options);
  for await (const { done } of playMatch(pacman, trained, env, results.best.seed)) if (done) break;
  expect(env.replay()).toMatchObject({ ghostActions: results.best.ghostActions, hash: results.best.hash });

  const saved = parseResults(JSON.stringify(results));
  expect(saved.ghosts).toEqual({ name: 'ghosts-classic', fingerprint: trained.fingerprint });
  expect(verifyReplay(saved.best).score).toBe(results.score.max);
  expect(verifyReplay(saved.worst).score).toBe(results.score.min);
});

test('each side keeps its own observation, and a team plays any number of ghosts', async () => {
  const options = { maxSteps: 60, variants: [{ numGhosts: 1 }, {}] };
  const results = await evaluate(await loadAgent('local-procedural'), undefined, {
    episodes,
    ghosts: trained,
    options,
  });
  expect(results).toMatchObject({
    envId: 'PacMan-Procedural-v0',
    pool: 'test',
    options: { observation: 'local' },
  });
  expect(verifyReplay(results.best).score).toBe(results.score.max);
});

test("a team does not bring in Duel's second player", () => {
  expect(makeMatch(null, chaser, 'PacMan-Duel-v0').agents).toHaveLength(5);
});

test('results against different ghosts are never paired or combined', async () => {
  const against = (ghosts?: Agent) =>
    evaluate(greedy, SMALL, { episodes: 2, ghosts, options: { maxSteps: 5 } });
  const [plain, first, namesake, renamed] = await Promise.all(
    [undefined, trained, { ...trained, fingerprint: 'other' }, { ...trained, name: 'copy' }].map(against),
  );
  expect(() => compareResults(plain, first)).toThrow(
    'met different ghosts ("built-in" and "ghosts-classic")',
  );
  expect(() => compareResults(first, namesake)).toThrow('two teams called "ghosts-classic"');
  expect(() => combineRuns([first, plain], 'both')).toThrow('met different ghosts');
  expect(compareResults(first, renamed)).toMatchObject({ ghosts: 'ghosts-classic', ties: 2 });
});

test('mistakes are refused by name', async () => {
  await expect(evaluate(trained)).rejects.toThrow('is a team of ghosts, and cannot play Pac-Man');
  await expect(evaluate(greedy, SMALL, { ghosts: greedy })).rejects.toThrow(
    'plays Pac-Man, and cannot steer',
  );
  await expect(evaluate(greedy, 'PacMan-Lonely-v0', { ghosts: chaser })).rejects.toThrow(
    'has no ghosts for a team',
  );
  await expect(evaluate(greedy, SMALL, { ghosts: { name: 'bad', act: () => 5 } })).rejects.toThrow(
    'Bad ghost action 5 in episode 0',
  );
  const run = new EvaluationRun('PacMan-Berkeley-v0', { episodes: 1, ghosts: { name: 'absent' } });
  while (run.observeGhosts().count === 0) run.step([0]);
  expect(() => run.step([0])).toThrow(`Expected ${run.observeGhosts().count} ghost actions`);
});
