import { PacmanGymError } from '../../env/core/errors.js';
import { type CrossPlay, crossPlay, isCrossPlay, nameMatchups } from '../cross-play.js';
import { compareAll, type Comparison, type Results } from '../index.js';
import { uniqueNames } from '../unique-names.js';
import {
  comparisonTable,
  deathsTable,
  describeGames,
  hasRuns,
  RUNS_NOTE,
  runsTable,
  summaryTable,
} from '../tables.js';
import { deathMap } from './death-map.js';
import { gamePlayer } from './game.js';
import { crossPlaySection } from './heat-map.js';
import { binsFor, histogram } from './histogram.js';
import { Html, markup } from './html.js';
import { page, table } from './layout.js';
import { startPlayers } from './player.js';

/** One HTML page that needs no other file and no network. All the results must be from the same games, but for their ghosts. */
export function renderReport(all: readonly Results[]): string {
  if (all.length === 0) throw new PacmanGymError('A report needs the results of at least one agent.');
  if (isCrossPlay(all)) return crossPlayPage(all, crossPlay(all));
  // Two models of one class have the same default name.
  const names = uniqueNames(all.map(({ name }) => name));
  const named = all.map((results, index) => ({ ...results, name: names[index] }));
  return reportPage(named, compareAll(named));
}

export function crossPlayPage(all: readonly Results[], grid: CrossPlay): string {
  const named = nameMatchups(all, grid);
  return reportPage(named, compareAll(named), grid);
}

/** For a caller that has already compared them. */
export function reportPage(
  all: readonly Results[],
  comparisons: readonly Comparison[],
  grid?: CrossPlay,
): string {
  const games = describeGames(grid ? { ...all[0], ghosts: undefined } : all[0]);
  const bins = binsFor(all);
  const body = markup`<h1>Pac-Man evaluation</h1>
  <p>${games}. Brackets hold 95% intervals. IQM is the mean of the middle half of the scores.</p>
  ${grid ? markup`${crossPlaySection(grid)}<h2>Every matchup</h2>` : ''}
  ${table(summaryTable(all))}
  ${hasRuns(all) && markup`<h2>Training seeds</h2><p>${RUNS_NOTE}</p>${table(runsTable(all), 2)}`}
  ${comparisons.length > 0 && headToHead(comparisons)}
  <h2>Scores</h2>
  <p><span class="cleared">■</span> cleared <span class="failed">■</span> not cleared. The dashed line is the mean.${hasRuns(all) && " A dot on the axis is one training seed's mean."}</p>
  ${all.map((results) => histogram(results, bins))}
  ${all.some(({ meanDeaths }) => meanDeaths > 0) && markup`<h2>Deaths by ghost</h2>${table(deathsTable(all))}`}
  ${all.map(agentSection)}
  <script>(${new Html(startPlayers.toString())})();</script>`;
  return page(`${all.map(({ name }) => name).join(', ')} on ${all[0].envId}`, body);
}

function headToHead(comparisons: readonly Comparison[]): Html {
  return markup`<h2>Head to head</h2>
    <p>Differences are taken episode by episode. P(improvement) is the chance that a game of the agent outscores a game of the other.</p>
    ${table(comparisonTable(comparisons), 2)}`;
}

function agentSection(results: Results): Html {
  const options = JSON.stringify(results.options);
  return markup`<section>
    <h2>${results.name}</h2>
    ${options !== '{}' && markup`<p>Options: <code>${options.length > 400 ? `${options.slice(0, 400)}...` : options}</code></p>`}
    <div class="boards">
      ${orReason('Deaths', () => deathMap(results))}
      ${orReason('Best game', (title) => gamePlayer(title, results.best))}
      ${orReason('Worst game', (title) => gamePlayer(title, results.worst))}
    </div>
  </section>`;
}

/** Saved results may come from a game that cannot be made here, as with a user's own ghost mind. */
function orReason(title: string, draw: (title: string) => Html): Html {
  try {
    return draw(title);
  } catch (error) {
    if (!(error instanceof PacmanGymError)) throw error;
    return markup`<p><b>${title}</b> cannot be shown. ${error.message}</p>`;
  }
}
