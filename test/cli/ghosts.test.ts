import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const GAME = ['--env', 'PacMan-Small-v0', '--max-steps', '120'];

const run = (...args: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), ...args], { cwd: path(), encoding: 'utf8' });
const json = (...args: string[]) => JSON.parse(run(...args, '--json').stdout);

const writeTeam = (action: string) =>
  writeFileSync(path('team.mjs'), `export default { name: 'mine', act: ({ actionMask }) => ${action} };`);

let played;
beforeAll(() => {
  writeTeam('actionMask.lastIndexOf(1)');
  const outputs = ['--save', 'saved', '--report', 'report.html'];
  played = json(
    'eval',
    'greedy',
    'random',
    '--ghosts',
    'built-in',
    'team.mjs',
    ...GAME,
    '--episodes',
    '4',
    ...outputs,
  );
});

test('several Pac-Men and teams give a cross-play table, and are paired only against one team', () => {
  expect(played.crossPlay).toMatchObject({ pacmen: ['greedy', 'random'], teams: ['built-in', 'mine'] });
  expect(played.crossPlay.matchups.map(({ catches }) => catches.value)).toEqual(
    played.agents.map(({ meanDeaths }) => meanDeaths),
  );
  expect(played.comparisons.map(({ first, second, ghosts }) => [first, second, ghosts])).toEqual([
    ['greedy', 'random', undefined],
    ['greedy', 'random', 'mine'],
  ]);
  expect(readFileSync(path('report.html'), 'utf8').match(/<td style="--heat/g)).toHaveLength(4);
  expect(readdirSync(path('saved'))).toEqual([
    'greedy-vs-mine.json',
    'greedy.json',
    'random-vs-mine.json',
    'random.json',
  ]);
});

test('saved results give the same table', () => {
  const { stdout } = run(
    'eval',
    'saved/greedy.json',
    'saved/greedy-vs-mine.json',
    'saved/random-vs-mine.json',
  );
  const [plain, mine] = played.agents.map(({ meanDeaths }) => meanDeaths.toFixed(2));
  expect(stdout).toMatch(
    new RegExp(`lives lost +built-in +mine\ngreedy +${plain} \\[.*\\] +${mine} \\[.*\nrandom +- `),
  );
});

test("watch plays eval's game, and its replay needs neither agent", () => {
  const { episodes } = JSON.parse(readFileSync(path('saved/greedy-vs-mine.json'), 'utf8'));
  const watched = json(
    'watch',
    'greedy',
    '--ghosts',
    'team.mjs',
    ...GAME,
    '--episode',
    '2',
    '--save-replay',
    'game.json',
  );
  expect(watched).toMatchObject({ score: episodes[2].score, steps: episodes[2].steps });
  rmSync(path('team.mjs'));
  expect(json('watch', 'game.json')).toEqual(watched);
});

test.each([
  [
    ['eval', 'saved/greedy-vs-mine.json', 'random'],
    /against the ghosts "mine".*Add those ghosts to --ghosts/,
  ],
  [['eval', 'saved/greedy-vs-mine.json', 'random', '--ghosts', 'team.mjs'], /another team called "mine"/],
  [['eval', 'greedy', '--ghosts', 'team.mjs', './team.mjs'], /are the same ghosts/],
  [['eval', 'greedy', '--ghosts', 'random'], /"random" plays Pac-Man/],
  [['watch', 'game.json', '--ghosts', 'team.mjs'], /A replay fixes its game/],
])('%j is refused', (args, message) => {
  writeTeam('0');
  expect(run(...args)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

// An untrained team takes about 60 steps to stumble on him.
test('a team learns to catch Pac-Man', () => {
  const sides = ['--player', 'ghosts', '--opponent', 'random', '--hyper', 'games=16'];
  const budget = ['--steps', '4e4', '--threads', '1', '--eval-episodes', '100'];
  expect(json('train', '--env', 'PacMan-Berkeley-v0', ...sides, ...budget).heldOut.meanSteps).toBeLessThan(
    42,
  );
});

test('after training a team, the next commands set it against its opponent', () => {
  const { stdout } = run(
    'train',
    '--player',
    'ghosts',
    '--opponent',
    'dqn-small',
    '--steps',
    '1',
    '--out',
    'team',
  );
  expect(stdout).toContain('eval dqn-small --ghosts built-in team');
});
