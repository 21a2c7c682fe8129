// The cross-play table as a heat map: the more lives a team takes, the deeper its cell.
import type { CrossPlay, Matchup } from '../cross-play.js';
import {
  CROSS_PLAY_CELLS,
  crossPlayGrid,
  crossPlayTable,
  extraCatchesTable,
  UNPAIRED_NOTE,
} from '../cross-play-tables.js';
import { type Html, markup } from './html.js';
import { table } from './layout.js';

export function crossPlaySection(crossPlay: CrossPlay): Html {
  const differences = extraCatchesTable(crossPlay);
  return markup`<h2>Cross-play</h2>
    <p>Each Pac-Man against each team: the lives that he loses in a game, and the games that he clears. A redder cell has more lives lost.</p>
    ${heatMap(crossPlay)}
    <p></p>${table(crossPlayTable(crossPlay, 'flawless'))}
    ${differences.rows.length > 0 && markup`<p></p>${table(differences, 2)}<p>${UNPAIRED_NOTE}</p>`}`;
}

function heatMap(crossPlay: CrossPlay): Html {
  const most = Math.max(1, ...crossPlay.matchups.map(({ catches }) => catches.value));
  const cell = (matchup?: Matchup): Html =>
    matchup
      ? markup`<td style="--heat: ${matchup.catches.value / most}"><b>${CROSS_PLAY_CELLS['lives lost'](matchup)}</b><br>${CROSS_PLAY_CELLS.cleared(matchup)}</td>`
      : markup`<td>not played</td>`;
  return markup`<div class="scrolls"><table class="heat-map">
    <tr><td></td>${crossPlay.teams.map((team) => markup`<th>${team}</th>`)}</tr>
    ${crossPlayGrid(crossPlay).map((row, index) => markup`<tr><th class="name">${crossPlay.pacmen[index]}</th>${row.map(cell)}</tr>`)}
  </table></div>`;
}
