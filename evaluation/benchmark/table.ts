import type { Estimate } from '../compare.js';
import type { Table } from '../tables.js';
import { rankEntrants, type Scorecard, type TaskScore } from './scores.js';
import { TASK_NAMES, taskNamed } from './tasks.js';

export const TABLE_NOTE =
  'A score runs from 0 (random play) to 100 (the ceiling). Each is the interquartile mean (IQM) of the held-out ' +
  'episodes of three training seeds, with a 95% interval over seeds and episodes. The aggregate is the mean over all the tasks.';

/** Adding 0 turns a rounded -0 into 0. */
export const formatScore = (score: number): string => (Number(score.toFixed(1)) + 0).toFixed(1);

export const formatEstimate = (estimate?: Estimate | null): string =>
  estimate ? `${formatScore(estimate.value)} [${estimate.ci95.map(formatScore).join(', ')}]` : '-';

/** The tasks that any of them has. */
export const tasksOf = (cards: readonly Scorecard[]): string[] =>
  TASK_NAMES.filter((name) => cards.some(({ tasks }) => tasks.some(({ task }) => task === name)));

function describeSight(tasks: readonly TaskScore[]): string {
  if (tasks.some(({ seesState }) => seesState)) return 'full state';
  const frames = Math.max(...tasks.map(({ frameStack }) => frameStack));
  return frames > 1 ? `${frames} frames` : 'observations';
}

/** The least and the most of a budget that it took on any task. */
function describeBudget(tasks: readonly TaskScore[]): string {
  const shares = tasks.map(({ task, steps }) => Math.ceil((100 * steps) / taskNamed(task).budget));
  return `${[...new Set([Math.min(...shares), Math.max(...shares)])].join('-')}%`;
}

/** Its first two columns are text. */
export function scoreTable(cards: readonly Scorecard[]): Table {
  const names = tasksOf(cards);
  return {
    head: ['entrant', 'sees', 'budget used', ...names, 'aggregate'],
    rows: cards.map(({ name, tasks, aggregate }) => [
      name,
      describeSight(tasks),
      describeBudget(tasks),
      ...names.map((name) => formatEstimate(tasks.find(({ task }) => task === name)?.score)),
      formatEstimate(aggregate),
    ]),
  };
}

/** A name from a user's file must not become a link, a tag, emphasis or another cell. */
const escapeMarkdown = (text: string): string => text.replace(/[\\`*_~[\]<>|&$@#:]|(?<=www)\./gi, '\\$&');

/** The table of scores, with a row for each entrant. */
export function renderMarkdown(cards: readonly Scorecard[]): string {
  const { head, rows } = scoreTable(rankEntrants(cards));
  const rule = head.map((_, column) => (column < 2 ? '---' : '--:'));
  const lines = [head, rule, ...rows.map(([name, ...cells]) => [escapeMarkdown(name), ...cells])];
  return `${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n\n${TABLE_NOTE}\n`;
}
