// Worker threads need the build, so these runs are processes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

const COMPARE = `
import { readFileSync } from 'node:fs';
import { registerObservation } from 'pacman-gym';
import { trainDqn, trainPpo } from 'pacman-gym/agents/tfjs';
const space = { type: 'box', dtype: 'float32', shape: [1], low: 0, high: 1 };
registerObservation('own', { space, encode: (game, out) => void (out[0] = game.lives / 3) });
const [folder, json] = process.argv.slice(1);
const { algo, ownReward, ...options } = JSON.parse(json);
const reward = ownReward && (({ info }) => info.dotsEaten);
for (const threads of [1, 3]) {
  const out = folder + threads;
  const run = await (algo === 'dqn' ? trainDqn : trainPpo)({ steps: 3000, evalEpisodes: 0, ...options, reward, threads, out });
  console.log(JSON.stringify([run.threads, run.meanScore, run.losses, readFileSync(out + '/agent.json', 'utf8')]));
}`;

const PPO = { games: 37, rolloutSteps: 16, batchSize: 400, hidden: [16] };

test.each([
  ['PPO', { env: 'PacMan-Procedural-v0', envOptions: { maxSteps: 9 }, hyperparameters: PPO }],
  [
    'memory',
    {
      envOptions: { maxSteps: 21, observation: 'local' },
      hyperparameters: { ...PPO, hidden: [32], memory: 8 },
    },
  ],
  [
    'DQN',
    { algo: 'dqn', envOptions: { maxSteps: 9 }, hyperparameters: { warmUpSteps: 500, batchSize: 300 } },
  ],
  [
    'self-play',
    {
      selfPlay: true,
      opponents: ['built-in', 'greedy', 'ppo-classic'],
      steps: 6000,
      envOptions: { maxSteps: 25 },
      hyperparameters: { ...PPO, turnSteps: 1000, 'ghosts.games': 10, 'ghosts.handicap': 0.5 },
    },
  ],
  ['a reward function', { ownReward: true, envOptions: { maxSteps: 9 }, hyperparameters: PPO }],
  [
    'an observation that workers lack',
    { envOptions: { maxSteps: 9, observation: 'own' }, hyperparameters: PPO },
  ],
])('%s gives one agent and the same figures on one thread and on three', (name, options) => {
  const args = ['--input-type=module', '-e', COMPARE, path(name), JSON.stringify(options)];
  const lines = execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n');
  const [one, three] = lines.map((line) => JSON.parse(line));
  expect(one[1]).toBeGreaterThan(0);
  expect(three).toEqual([3, ...one.slice(1)]);
});

test('a run with memory that is killed on two threads resumes on three to the agent of one', async () => {
  const hyper = ['games=16', 'batchSize=256', 'hidden=[16]', 'memory=8'].flatMap((pair) => ['--hyper', pair]);
  const train = (out: string, threads: number, ...more: string[]) => [
    ...['dist/cli/main.js', 'train', '--steps', '60000', ...hyper, '--eval-episodes', '0'],
    ...['--out', path(out), '--threads', String(threads), ...more],
  ];
  const log = path('killed', 'metrics.jsonl');
  const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').length : 0);
  const child = spawn(process.execPath, train('killed', 2, '--checkpoint-seconds', '0'), { stdio: 'ignore' });
  const exit = once(child, 'exit');
  while (lines() < 5 && child.exitCode === null) await setTimeout(5);
  child.kill('SIGKILL');
  expect(await exit).toEqual([null, 'SIGKILL']);
  expect(lines()).toBeLessThan(100);

  for (const args of [train('killed', 3, '--resume'), train('whole', 1)])
    execFileSync(process.execPath, args, { stdio: 'pipe' });
  const [killed, whole] = ['killed', 'whole'].map((out) => readFileSync(path(out, 'agent.json'), 'utf8'));
  expect(killed).toBe(whole);
});
