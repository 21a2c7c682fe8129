import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import {
  evaluate,
  loadAgent,
  loadGhosts,
  train,
  type TrainOptions,
  type Turn,
} from '../../../agents/index.js';
import { sizeOf } from '../../../env/core/spaces.js';
import { useTemporaryFolder } from '../temporary-folder.js';
import { abortAfter, agentText, QUICK } from './runs.js';

const path = useTemporaryFolder();
const BASE = { ...QUICK, evalEpisodes: 0 };
const GHOSTS = { ...BASE, player: 'ghosts', opponents: ['greedy'] } satisfies TrainOptions;
const TEAM_SIZES = { 'ghosts.games': 8, 'ghosts.rolloutSteps': 16, 'ghosts.hidden': [8] };
const SELF_PLAY = {
  ...BASE,
  selfPlay: true,
  steps: 3000,
  hyperparameters: { ...QUICK.hyperparameters, ...TEAM_SIZES, turnSteps: 300, poolSize: 2 },
};
const fileOf = (run: string, name = 'agent.json') => JSON.parse(readFileSync(path(run, name), 'utf8'));

describe('a run that is stopped resumes to the same agents', () => {
  beforeAll(() =>
    train({ ...BASE, hyperparameters: { ...QUICK.hyperparameters, memory: 4 }, out: path('lstm') }),
  );

  test.each<[string, () => TrainOptions]>([
    ['a team', () => ({ ...GHOSTS, opponents: ['greedy', path('gone')] })],
    ['Pac-Man', () => ({ ...BASE, opponents: ['built-in', 'ghosts-classic'] })],
    ['self-play', () => ({ ...SELF_PLAY, opponents: ['built-in', 'greedy'] })],
    ['self-play on TF.js', () => ({ ...SELF_PLAY, backend: 'wasm', steps: 2000 })],
  ])('%s', async (name, optionsOf) => {
    const options = optionsOf();
    const [whole, stopped] = [path(name, 'whole'), path(name, 'stopped')];
    cpSync(path('lstm'), path('gone'), { recursive: true });
    await train({ ...options, out: whole });
    expect((await train({ ...options, out: stopped, signal: abortAfter(7) })).interrupted).toBe(true);
    rmSync(path('gone'), { recursive: true });
    await train({ ...options, out: stopped, resume: true });
    expect(agentText(stopped)).toBe(agentText(whole));
    expect((await loadGhosts(stopped).catch(() => null))?.fingerprint).toBe(
      (await loadGhosts(whole).catch(() => null))?.fingerprint,
    );
  });
});

test('each episode meets one opponent, and all of them are met', async () => {
  const met = ['one', 'other'].map((name) => {
    const code = `module.exports = { name: '${name}', player: 'ghosts', episodes: 0, initialState() { return { owner: this.name } },
      act({ state }) { if (state.owner !== this.name) throw new Error('mixed'); this.episodes += !state.seen; state.seen = true; return 0 } }`;
    writeFileSync(path(`${name}.cjs`), code);
    return path(`${name}.cjs`);
  });
  const { episodes } = await train({
    ...BASE,
    envOptions: { maxSteps: 20, numGhosts: 1 },
    opponents: [...met, 'built-in'],
  });
  for (const module of met) {
    const share = ((await loadAgent(module)) as unknown as { episodes: number }).episodes / episodes;
    expect(share).toBeGreaterThan(0.2);
    expect(share).toBeLessThan(0.55);
  }
});

test('DQN trains against a team, and held-out games are shared among the opponents', async () => {
  const envOptions = { maxSteps: 60 };
  const opponents = ['built-in', 'ghosts-classic'];
  const { agent, heldOut } = await train({
    algo: 'dqn',
    env: QUICK.env,
    envOptions,
    steps: 1,
    opponents,
    evalEpisodes: 5,
  });
  const seed = 'during-training';
  const plain = await evaluate(agent, undefined, { episodes: 3, seed });
  const learned = await evaluate(agent, undefined, {
    episodes: 2,
    seed,
    ghosts: await loadAgent(opponents[1]),
  });
  expect(heldOut.meanScore).toBeCloseTo((3 * plain.score.mean + 2 * learned.score.mean) / 5);
});

test("self-play saves a file for each side, with that side's settings", async () => {
  const envOptions = { maxSteps: 20, rewards: { death: -1 }, ghostRewards: { catch: 2 }, ghostFrameStack: 2 };
  const { agent, ghosts, heldOut } = await train({
    ...SELF_PLAY,
    envOptions,
    evalEpisodes: 2,
    out: path('both'),
  });
  expect([agent.player, ghosts.player, heldOut.episodes]).toEqual(['pacman', 'ghosts', 2]);
  expect((await loadGhosts(path('both'))).fingerprint).toBe(ghosts.fingerprint);
  expect(fileOf('both').envOptions).toEqual({ maxSteps: 20, rewards: { death: -1 } });
  expect(fileOf('both', 'agent-ghosts.json')).toMatchObject({
    player: 'ghosts',
    envOptions: { observation: 'team', frameStack: 2, ghostRewards: { catch: 2, assist: 1 } },
    training: { selfPlay: true, hyperparameters: { games: 8, handicap: 0 } },
  });
  expect((await evaluate(agent, undefined, { episodes: 1, ghosts })).ghosts.name).toBe('both');

  // Either side is an ordinary agent to go on from.
  const next = { from: path('both'), steps: 1, evalEpisodes: 0 };
  await train({ ...next, player: 'ghosts', opponents: [path('both')], out: path('team') });
  expect(fileOf('team')).toMatchObject({ player: 'ghosts', training: { from: 'both', opponents: ['both'] } });
  await train({ ...next, selfPlay: true, out: path('again') });
  expect(fileOf('again', 'agent-ghosts.json').training.hyperparameters.handicap).toBe(0.5);
  await train({ ...BASE, steps: 1, out: path('both'), overwrite: true });
  expect(existsSync(path('both', 'agent-ghosts.json'))).toBe(false);
});

test.each<[string, TrainOptions, number]>([
  ['a plain Pac-Man plays his best move', BASE, 1],
  ["self-play's samples his moves", SELF_PLAY, 3],
  ['a team samples its directions', GHOSTS, 2],
  [
    'and so does any agent with sampleActions',
    { ...BASE, hyperparameters: { games: 1, sampleActions: true } },
    3,
  ],
])('%s', async (_, options, distinctMoves) => {
  const { agent } = await train({ ...options, steps: 1 });
  const observation = new Float32Array(sizeOf(agent.observationSpace));
  const turn = { observation, actionMask: Uint8Array.of(1, 0, 1, 1, 0) };
  const moves = [0.1, 0.5, 0.9].map((draw) => agent.act({ ...turn, random: () => draw } as Turn));
  expect(new Set(moves).size).toBe(distinctMoves);
});

test.each<[TrainOptions, string]>([
  [{ player: 'ghosts' }, 'need a Pac-Man to learn against'],
  [{ ...GHOSTS, opponents: ['built-in'] }, 'a team needs a Pac-Man'],
  [{ ...GHOSTS, opponents: ['ghosts-classic'] }, 'is a team of ghosts'],
  [{ ...GHOSTS, opponents: ['gredy'] }, 'no agent, file or folder called "gredy"'],
  [{ ...GHOSTS, opponents: ['ppo-classic', 'local-procedural'] }, 'shows all its opponents one observation'],
  [{ ...GHOSTS, algo: 'dqn' }, 'Only ppo can train the ghosts'],
  [{ ...GHOSTS, env: 'PacMan-Lonely-v0' }, 'has no ghosts for a team'],
  [{ ...GHOSTS, envOptions: { rewards: { dot: 1 } } }, 'Give ghostRewards'],
  [{ ...GHOSTS, envOptions: { ghostObservation: 'local' } }, 'ghostObservation'],
  [{ ...GHOSTS, hyperparameters: { memory: 8 } }, 'cannot have "memory"'],
  [{ ...GHOSTS, from: 'ppo-classic' }, 'it plays Pac-Man, and this run trains the other side'],
  [{ opponents: ['greedy'] }, 'plays Pac-Man, and cannot steer the ghosts'],
  [{ opponents: ['ghosts-classic'], envOptions: { ghostRewards: { catch: 1 } } }, 'ghostRewards'],
  [{ opponents: ['ghosts-classic'], algo: 'q' }, 'only against the built-in ghosts'],
  [{ hyperparameters: { handicap: 0.5 } }, 'Name an opponent'],
  [{ algo: 'dqn', hyperparameters: { sampleActions: true } }, 'sampleActions'],
  [{ selfPlay: true, player: 'ghosts' }, 'trains both sides'],
  [{ selfPlay: true, hyperparameters: { poolSize: 0 } }, 'poolSize'],
  [{ selfPlay: true, hyperparameters: { 'ghosts.epoch': 1 } }, 'epochs'],
  [{ selfPlay: true, envOptions: { observation: 'vector' }, opponents: ['ppo-classic'] }, 'one observation'],
])('mistake %# is refused', async (options, message) => {
  await expect(train({ steps: 1, ...options })).rejects.toThrow(message);
});

test('a run cannot resume on other sides', async () => {
  await train({ ...GHOSTS, steps: 1, out: path('sides') });
  for (const change of [{ opponents: ['random'] }, { player: 'pacman' as const }, { selfPlay: true }])
    await expect(train({ ...change, out: path('sides'), resume: true })).rejects.toThrow(
      'cannot resume with',
    );
});

describe("a run with a trained opponent plays that opponent's game", () => {
  const envOptions = {
    maze: 'duel-1',
    rules: { lives: 1 },
    rewards: { death: -9 },
    observation: 'vector',
  } as const;
  const { hyperparameters } = BASE;
  const run = { steps: 1, evalEpisodes: 0, hyperparameters };
  const team = { ...run, player: 'ghosts', opponents: ['greedy', path('duellist')] } satisfies TrainOptions;
  beforeAll(() => train({ ...run, env: 'PacMan-Small-v0', envOptions, out: path('duellist') }));

  test('with its maze and rules, for either side', async () => {
    const { agent } = await train({ ...team, envOptions: { rules: { dotScore: 20 } }, out: path('seconds') });
    const game = { maze: 'duel-1', rules: { lives: 1, dotScore: 20 } };
    expect([agent.envId, agent.envOptions]).toEqual(['PacMan-Small-v0', { ...game, observation: 'team' }]);
    const { agent: pacman } = await train({ ...run, opponents: [path('seconds')] });
    expect([pacman.envId, pacman.envOptions]).toEqual(['PacMan-Small-v0', game]);
  });

  test('unless another id is named', async () => {
    const { agent } = await train({ ...team, env: 'PacMan-Classic-v0', opponents: ['dqn-small'] });
    expect([agent.envId, agent.envOptions]).toEqual(['PacMan-Classic-v0', { observation: 'team' }]);
  });
});
