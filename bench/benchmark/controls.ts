// Shows that each task tests what it names: node dist/bench/benchmark/controls.js [TASK...]
// Our PPO trains within the task's budget on three seeds, and plays episodes that are not the benchmark's.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { playHeldOut } from '../../agents/benchmark/run.js';
import { PPO_SETTINGS } from '../../agents/benchmark/train-within.js';
import { type Agent, builtInAgent, train, type TrainOptions } from '../../agents/index.js';
import { mergeOptions } from '../../env/config/options.js';
import { HeldOutGames } from '../../evaluation/benchmark/held-out.js';
import { scoreEpisodes } from '../../evaluation/benchmark/scores.js';
import { formatEstimate, formatScore } from '../../evaluation/benchmark/table.js';
import { type Task, TASK_NAMES, taskNamed, TRAINING_SEEDS } from '../../evaluation/benchmark/tasks.js';
import { bootstrap, interquartileMean } from '../../evaluation/statistics.js';
import { report } from '../marks.js';
import { writeTeamModules } from './team-modules.js';

const EPISODES = 100;

const scratch = mkdtempSync(join(tmpdir(), 'pacman-gym-controls-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** One change that takes a task's difficulty away: to how PPO is trained, or to the games that it then plays. */
interface Control {
  readonly change: string;
  readonly training?: TrainOptions;
  readonly games?: Partial<Task>;
}

const CONTROLS: Record<string, (task: Task) => Control[]> = {
  'arcade-v0': ({ testOptions }) => [
    {
      change: 'playing the first level alone',
      games: {
        testOptions: mergeOptions(testOptions, { rules: { levels: 1 } }),
        perfectScore: () => 14_800,
        randomShare: (taskNamed('arcade-v0').randomShare * 365_600) / 14_800,
      },
    },
  ],
  'mazes-v0': ({ trainOptions }) => [
    { change: 'playing the training mazes', games: { testOptions: trainOptions } },
  ],
  'memory-v0': () => [{ change: 'training with an LSTM', training: { hyperparameters: { memory: 32 } } }],
  'rules-v0': ({ trainOptions, testOptions }) => [
    { change: 'playing the training variants', games: { testOptions: trainOptions } },
    { change: 'training on the held-out variants', training: { envOptions: testOptions } },
  ],
  'opponents-v0': ({ opponents = [] }) => [
    { change: "playing the arcade's ghosts", games: { opponents: undefined } },
    { change: 'training against the teams', training: { opponents: writeTeamModules(opponents, scratch) } },
  ],
};

async function trainAll(task: Task, changes?: TrainOptions): Promise<Agent[]> {
  const { rewards, hyperparameters } = PPO_SETTINGS[task.name] ?? {};
  const { runs = [] } = await train({
    env: task.envId,
    envOptions: mergeOptions(task.trainOptions, { rewards }),
    hyperparameters,
    steps: task.budget,
    seed: 'control',
    seeds: TRAINING_SEEDS.length,
    evalEpisodes: 0,
    threads: 1,
    ...changes,
  });
  return runs.map(({ agent }) => agent);
}

/** A row of scores for each agent. */
async function play(agents: readonly Agent[], task: Task, changes?: Partial<Task>): Promise<number[][]> {
  const played = { ...task, name: 'control', episodes: EPISODES, ...changes };
  const rows = [];
  for (const [seed, agent] of agents.entries()) {
    const games = new HeldOutGames(played, seed);
    await playHeldOut(agent, games);
    rows.push(scoreEpisodes(played, games.records()));
  }
  return rows;
}

const gain = (changed: number[], plain: number[]): number =>
  interquartileMean(changed) - interquartileMean(plain);

for (const task of (process.argv.length > 2 ? process.argv.slice(2) : TASK_NAMES).map(taskNamed)) {
  const [random] = await play([builtInAgent('random')], task, { episodes: 1000 });
  report(`${task.name}, random play's distance from 0`, Math.abs(interquartileMean(random)), 'at most', 0.5);
  const agents = await trainAll(task);
  const plain = await play(agents, task);
  console.log(`       ${task.name}, PPO: ${formatScore(interquartileMean(plain.flat()))}`);
  for (const { change, training, games } of CONTROLS[task.name](task)) {
    const changed = await play(training ? await trainAll(task, training) : agents, task, games);
    const [ci95] = bootstrap([changed, plain], [gain], { isPaired: !games });
    const estimate = formatEstimate({ value: gain(changed.flat(), plain.flat()), ci95 });
    const score = formatScore(interquartileMean(changed.flat()));
    report(
      `${task.name}, ${change}: ${score}, a gain of ${estimate}. Its lower end`,
      ci95[0],
      'at least',
      0.1,
    );
  }
}
