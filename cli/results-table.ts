import { nameMatchups } from '../evaluation/cross-play.js';
import { crossPlayTable, extraCatchesTable, UNPAIRED_NOTE } from '../evaluation/cross-play-tables.js';
import type { Comparison, CrossPlay, Results } from '../evaluation/index.js';
import {
  comparisonTable,
  deathsTable,
  describeGames,
  hasRuns,
  RUNS_NOTE,
  runsTable,
  summaryTable,
  type Table,
} from '../evaluation/tables.js';
import { formatTable, printable } from './output.js';

const format = ({ head, rows }: Table, textColumns = 1): string => formatTable(head, rows, textColumns);

/** A row for each agent, under a line that says what they played. */
export function formatResults(all: readonly Results[]): string {
  return `${printable(describeGames(all[0]))}, with 95% intervals\n\n${format(summaryTable(all))}`;
}

/** `formatResults`, then each training run, then who caught each agent, then the agents in pairs. */
export function formatEvaluation(all: readonly Results[], comparisons: readonly Comparison[]): string {
  const parts = [formatResults(all)];
  if (hasRuns(all)) parts.push(RUNS_NOTE, format(runsTable(all), 2));
  if (all.some((results) => results.meanDeaths > 0)) parts.push(format(deathsTable(all)));
  if (comparisons.length > 0) parts.push(format(comparisonTable(comparisons), 2));
  return parts.join('\n\n');
}

/** A row for each matchup, then the Pac-Men against the teams, and then each team against the first. */
export function formatCrossPlay(all: readonly Results[], grid: CrossPlay): string {
  const named = nameMatchups(all, grid).map((results) => ({ ...results, ghosts: undefined }));
  const differences = extraCatchesTable(grid);
  return [
    formatResults(named),
    ...(hasRuns(all) ? [RUNS_NOTE] : []),
    ...(['lives lost', 'cleared', 'flawless'] as const).map((figure) => format(crossPlayTable(grid, figure))),
    ...(differences.rows.length > 0 ? [format(differences, 2), UNPAIRED_NOTE] : []),
  ].join('\n\n');
}
