// Plays a result file's episodes again, with no agent. Every score that we show comes from here.
import stringifySorted from 'safe-stable-stringify';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { evaluationSeed } from '../run.js';
import { decodeActions } from './actions.js';
import { HeldOutGames } from './held-out.js';
import { type Scorecard, scorecardOf, scoreEpisodes, scoreTask, type TaskScore } from './scores.js';
import { parseSubmission, type RunRecord, type TaskRecord, withChecksum } from './submission.js';
import { seedOfRun, type Task, taskNamed, TRAINING_SEEDS } from './tasks.js';

/** Takes a result file, as JSON text or as data. It throws at the first thing that is not as recorded. */
export function verifySubmission(source: unknown): Scorecard {
  const { name, tasks } = parseSubmission(source);
  const repeated = tasks.find(({ task }, index) => tasks.findIndex((other) => other.task === task) < index);
  if (repeated) throw refusal(show(repeated.task), 'is there twice');
  return scorecardOf(name, tasks.map(verifyTask));
}

const refusal = (subject: string, problem: string): PacmanGymError =>
  new PacmanGymError(
    `${subject} ${problem}. The file was edited or damaged: get a fresh copy, or run the task again.`,
  );

function verifyTask(result: TaskRecord): TaskScore {
  const task = taskNamed(result.task);
  const expect = (what: string, given: unknown, own: unknown): void => {
    if (stringifySorted(given) === stringifySorted(own)) return;
    throw refusal(task.name, `has ${show(given)} for ${what}, where the task has ${show(own)}`);
  };
  expect('its game', result.envId, task.envId);
  for (const name of Object.keys({ ...task.testOptions, ...result.options }))
    expect(
      `the option ${show(name)}`,
      Reflect.get(result.options, name),
      Reflect.get(task.testOptions, name),
    );
  const seeds = result.runs.map(({ seed }) => seed);
  expect('its training seeds', seeds, TRAINING_SEEDS);
  const scores = result.runs.map((run) => verifyRun(task, run));
  return scoreTask(result, scores);
}

/** Returns each episode's score. */
function verifyRun(task: Task, run: RunRecord): number[] {
  const subject = `${task.name}, seed ${run.seed},`;
  const refuseEpisode = (episode: number, problem: string): never => {
    throw refusal(`${subject} episode ${episode}`, problem);
  };
  if (run.steps > task.budget)
    throw refusal(subject, `took ${run.steps} steps, and the budget is ${task.budget}`);
  if (run.episodes.length !== task.episodes)
    throw refusal(subject, `has ${run.episodes.length} episodes, and the task has ${task.episodes}`);
  run.episodes.forEach(({ seed }, episode) => {
    const own = evaluationSeed(seedOfRun(task, run.seed), episode);
    if (seed !== own) refuseEpisode(episode, `has the seed ${show(seed)}, not ${show(own)}`);
  });

  const games = new HeldOutGames(task, run.seed);
  const actions = run.episodes.map((episode) => decodeActions(episode.actions));
  const nextAction = (episode: number): number =>
    actions[episode].next().value ?? refuseEpisode(episode, 'runs out of actions before its game ends');
  while (!games.done) games.step(games.active.map(({ episode }) => nextAction(episode)));
  games.records().forEach(({ score }, episode) => {
    const recorded = run.episodes[episode].score;
    if (!actions[episode].next().done) refuseEpisode(episode, 'has more actions after its game ends');
    if (score !== recorded)
      refuseEpisode(episode, `is recorded with ${recorded} points, but its actions score ${score}`);
  });
  if (withChecksum(run).checksum !== run.checksum) throw refusal(subject, 'does not match its checksum');
  return scoreEpisodes(task, run.episodes);
}
