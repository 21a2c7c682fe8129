import { join } from 'node:path';
import { Command, Option } from 'commander';
import { verifyFile } from '../../agents/benchmark/files.js';
import { type BenchmarkSettings, runBenchmark } from '../../agents/benchmark/run.js';
import { BENCHMARK_ALGORITHMS } from '../../agents/benchmark/train-within.js';
import { BUILT_IN_AGENTS } from '../../agents/built-in.js';
import { renderPage } from '../../evaluation/benchmark/page.js';
import { rankEntrants, type Scorecard, withoutEpisodes } from '../../evaluation/benchmark/scores.js';
import { formatEstimate, formatScore, renderMarkdown } from '../../evaluation/benchmark/table.js';
import { listTasks, TASK_NAMES, TRAINING_SEEDS } from '../../evaluation/benchmark/tasks.js';
import { writeAtomically } from '../../files/write.js';
import { chooseEntrant, type EntrantFlags } from '../benchmark-entrant.js';
import { addHyperparameter, wholeFlag } from '../flags.js';
import { fileStem, prepareToWrite } from '../output-path.js';
import { formatTable, printable, printJson } from '../output.js';

type Flags = { json?: boolean };
type RunFlags = Flags & EntrantFlags & Partial<BenchmarkSettings>;

const TRAINER_FLAGS = ['algo', 'hyper', 'threads'];

export const command = new Command('benchmark').description(
  'Run learners on fixed tasks, and check and compare their results.',
);

command
  .command('list')
  .description('List the tasks.')
  .option('--json', 'print each with its games, as JSON')
  .action(({ json }: Flags) => {
    const tasks = listTasks();
    if (json) return printJson({ tasks });
    const rows = tasks.map(({ name, summary, budget, baseline }) => [
      name,
      summary,
      budget.toLocaleString('en'),
      formatScore(baseline),
    ]);
    console.log(formatTable(['task', 'tests', 'budget', 'PPO'], rows, 2));
  });

command
  .command('run')
  .description("Train and evaluate on each of the tasks' seeds, and write a result file.")
  .argument('<task...>', `${TASK_NAMES.join(', ')}, or all`)
  .addOption(new Option('--algo <name>', 'one of our trainers (default: ppo)').choices(BENCHMARK_ALGORITHMS))
  .option(
    '--hyper <key=value>',
    'set a hyperparameter of it, such as memory=32; repeatable',
    addHyperparameter,
  )
  .option('--threads <n>', 'its threads; the result is the same on any number', wholeFlag(1))
  .addOption(
    new Option(
      '--learner <file>',
      'your own: a module whose default export is a function from a run to an agent',
    ).conflicts(TRAINER_FLAGS),
  )
  .addOption(
    new Option(
      '--agent <agent>',
      `one that needs no training: ${BUILT_IN_AGENTS.join(', ')} or a .js file`,
    ).conflicts([...TRAINER_FLAGS, 'learner', 'steps']),
  )
  .option('--steps <n>', "a smaller budget than the task's, for a quick try", wholeFlag(1))
  .option('--frame-stack <n>', 'frames in an observation (default: 1)', wholeFlag(1))
  .option('--name <name>', "the entrant's name in tables (default: the learner's)")
  .option('--notes <text>', 'how it was trained')
  .option('--out <file>', 'the result file to make or add to (default: runs/NAME.benchmark.json)')
  .option('--overwrite', 'replace the tasks that the file has already')
  .option('--json', 'print the scores as JSON')
  .action(run);

command
  .command('verify')
  .description("Play a result file's episodes again, and refuse it if anything differs.")
  .argument('<file>', 'a result file')
  .option('--json', 'print the scores as JSON')
  .action((path: string, { json }: Flags) => {
    const card = verifyFile(path);
    if (json) return printJson(withoutEpisodes(card));
    const episodes = card.tasks.flatMap(({ episodes }) => episodes.flat()).length;
    console.log(`${formatScorecard(card)}\n\nVerified: all ${episodes} episodes play as recorded.`);
    console.log('That does not show how the actions were chosen, or how many steps training took.');
  });

command
  .command('table')
  .description('Verify result files, and print their scores as a Markdown table.')
  .argument('<file...>', 'result files')
  .option('--report <file>', 'also write a self-contained HTML page, with performance profiles')
  .option('--json', 'print JSON')
  .action((paths: string[], { report, json }: Flags & { report?: string }) => {
    if (report !== undefined) prepareToWrite(report, ...paths);
    const cards = paths.map(verifyFile);
    if (json) printJson({ entrants: rankEntrants(cards).map(withoutEpisodes) });
    else process.stdout.write(renderMarkdown(cards));
    if (report === undefined) return;
    writeAtomically(report, renderPage(cards));
    console.error(`Wrote ${report}`);
  });

async function run(tasks: string[], flags: RunFlags): Promise<void> {
  const entrant = await chooseEntrant(flags);
  const { name = entrant.name, notes = entrant.notes, steps, frameStack, overwrite } = flags;
  const { out = join('runs', `${fileStem(name)}.benchmark.json`) } = flags;
  await runBenchmark(entrant.learner, {
    ...{ name, notes, steps, frameStack, out, overwrite },
    tasks: tasks.flatMap((task) => (task === 'all' ? TASK_NAMES : task)),
    onRun: ({ task, seed }) => console.error(`Evaluated ${task}, seed ${seed}.`),
  });
  console.error(`Wrote ${out}`);
  const card = verifyFile(out);
  if (flags.json) printJson({ out, ...withoutEpisodes(card) });
  else console.log(formatScorecard(card));
}

function formatScorecard({ name, tasks, aggregate }: Scorecard): string {
  const head = ['task', 'score', ...TRAINING_SEEDS.map((seed) => `seed ${seed}`), 'steps'];
  const rows = tasks.map(({ task, score, seeds, steps }) => [
    task,
    formatEstimate(score),
    ...seeds.map(formatScore),
    steps.toLocaleString('en'),
  ]);
  const total = aggregate
    ? `Aggregate: ${formatEstimate(aggregate)}`
    : `It has ${tasks.length} of the ${TASK_NAMES.length} tasks, and so no aggregate.`;
  return `${printable(name)}, from 0 (random play) to 100, with 95% intervals\n\n${formatTable(head, rows)}\n\n${total}`;
}
