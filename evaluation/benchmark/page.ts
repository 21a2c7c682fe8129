// The table as a page, with performance profiles.
import { type Html, markup } from '../report/html.js';
import { page, table } from '../report/layout.js';
import { rankEntrants, performanceProfile, type Scorecard, type TaskScore } from './scores.js';
import { formatScore, scoreTable, TABLE_NOTE, tasksOf } from './table.js';
import { taskNamed } from './tasks.js';

const THRESHOLDS = Array.from({ length: 51 }, (_, index) => 2 * index);
const TICKS = [0, 25, 50, 75, 100];
/** The plot's area within a figure of 320 by 200. */
const PLOT = { left: 36, top: 8, width: 272, height: 168 };

/** Okabe and Ito's colours, which stay apart for colour-blind readers. Further entrants get dashes too. */
const COLOURS = ['#999999', '#e69f00', '#009e73', '#0072b2', '#cc79a7', '#d55e00', '#56b4e9'];
const DASHES = ['none', '6 3', '2 3'];

const STYLE = `
body { max-width: 1200px; }
table { font-size: 14px; }
th, td { padding-right: 16px; }
.legend { display: flex; flex-wrap: wrap; gap: 0 20px; }
.legend svg { display: inline; width: 24px; height: 10px; margin-right: 6px; }
.profile text { fill: var(--faint); font-size: 10px; }
.line { fill: none; stroke-width: 1.8; stroke-linejoin: round; }
.band { opacity: 0.14; }
.profiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 8px 24px; }
.notes { min-width: 320px; white-space: normal; }
`;

/** One HTML page that needs no other file and no network. */
export function renderPage(given: readonly Scorecard[]): string {
  const cards = rankEntrants(given);
  const ofTask = (name: string): TaskScore[][] =>
    cards.map(({ tasks }) => tasks.filter(({ task }) => task === name));
  const whole = cards.map(({ tasks, aggregate }) => (aggregate ? tasks : []));
  const body = markup`<h1>pacman-gym benchmark</h1>
  <p>${TABLE_NOTE}</p>
  ${table(scoreTable(cards), 2)}
  <h2>Performance profiles</h2>
  <p>A line gives the share of episodes (up) that reach a score (across), within its 95% band. Higher is better.</p>
  <p class="legend">${cards.map(({ name }, entrant) => markup`<span><svg viewBox="0 0 24 10">${line('M0 5H24', entrant)}</svg><b>${name}</b></span>`)}</p>
  <div class="profiles">
    ${whole.flat().length > 0 && profiles('All tasks', 'Each counts equally.', whole, cards)}
    ${tasksOf(cards).map((name) => profiles(name, taskNamed(name).summary, ofTask(name), cards))}
  </div>
  <h2>Training seeds</h2>
  ${seedsTable(cards)}`;
  return page('pacman-gym benchmark', body, STYLE);
}

const colourOf = (entrant: number): string => COLOURS[entrant % COLOURS.length];

function line(path: Html | string, entrant: number): Html {
  const dashes = DASHES[Math.floor(entrant / COLOURS.length) % DASHES.length];
  return markup`<path class="line" d="${path}" stroke="${colourOf(entrant)}" stroke-dasharray="${dashes}"/>`;
}

const xOf = (score: number): number => PLOT.left + (PLOT.width * score) / 100;
const yOf = (share: number): number => PLOT.top + PLOT.height * (1 - share);
const pointsOf = (shares: number[]): Html[] =>
  shares.map((share, at) => markup`${xOf(THRESHOLDS[at])},${yOf(share)} `);

/** `entrants` has each one's tasks for this figure, which may be none. */
function profiles(
  title: string,
  caption: string,
  entrants: TaskScore[][],
  cards: readonly Scorecard[],
): Html {
  const grid = TICKS.map(
    (tick) => markup`<path class="axis" d="M${xOf(0)} ${yOf(tick / 100)}H${xOf(100)}"/>
      <text x="${xOf(0) - 5}" y="${yOf(tick / 100) + 3}" text-anchor="end">${tick}%</text>
      <text x="${xOf(tick)}" y="${yOf(0) + 15}" text-anchor="middle">${tick}</text>`,
  );
  const curves = entrants.map((tasks, entrant) => {
    if (tasks.length === 0) return false;
    const profile = performanceProfile(tasks, THRESHOLDS);
    const [low, high] = [0, 1].map((end) => pointsOf(profile.map(({ ci95 }) => ci95[end])));
    return markup`<g><title>${cards[entrant].name}</title>
      <path class="band" d="M${low}${high.toReversed()}Z" fill="${colourOf(entrant)}"/>
      ${line(markup`M${pointsOf(profile.map(({ value }) => value))}`, entrant)}</g>`;
  });
  return markup`<figure class="profile">
    <svg viewBox="0 0 320 200" role="img" aria-label="Performance profiles: ${title}">${grid}${curves}</svg>
    <figcaption><b>${title}</b> ${caption}</figcaption>
  </figure>`;
}

function seedsTable(cards: readonly Scorecard[]): Html {
  const rows = cards.flatMap(({ name, tasks }) =>
    tasks.map(({ task, notes, steps, seeds }) => [
      name,
      task,
      notes,
      steps.toLocaleString('en-US'),
      ...seeds.map(formatScore),
    ]),
  );
  return table({ head: ['entrant', 'task', 'notes', 'steps', 'seed 0', 'seed 1', 'seed 2'], rows }, 3);
}
