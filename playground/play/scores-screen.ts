import { allGames, titleOf } from '../games.js';
import { iconButton, keyHelp } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { ARROW_STEPS } from '../ui/menu.js';
import { refreshAddress } from '../ui/navigation.js';
import { pixelText } from '../ui/pixel-text.js';
import { playSound } from '../ui/sound.js';
import type { Screen } from '../ui/view.js';
import { bestScores, type Score } from './scores.js';

/** One table at a time, for each game and level that has any scores. */
export const scoresScreen: Screen<'scores'> = ({ game, level }) => {
  const games = allGames().filter((table) => bestScores.of(table).length > 0);
  const caption = h('h2', { ariaLive: 'polite' });
  const rows = h('tbody');
  let page = Math.max(
    games.findIndex((table) => table.id === game && table.level === level),
    0,
  );
  const turn = (by: number): void => {
    if (games.length === 0) return;
    if (by !== 0) playSound('move');
    page = (page + by + games.length) % games.length;
    caption.replaceChildren(titleOf(games[page]), h('small', {}, `${page + 1} of ${games.length}`));
    rows.replaceChildren(...bestScores.of(games[page]).map(rowOf));
    refreshAddress();
  };
  turn(0);

  const head = h('tr', {}, ...['Rank', 'Name', 'Score'].map((name) => h('th', { scope: 'col' }, name)));
  const tables = h(
    'div',
    { className: 'scores' },
    h(
      'div',
      { className: 'pager' },
      iconButton('Previous table', 'left', () => turn(-1)),
      caption,
      iconButton('Next table', 'right', () => turn(1)),
    ),
    h('table', {}, h('thead', {}, head), rows),
  );
  const { problem } = bestScores;
  return {
    title: 'Best scores',
    element: h(
      'section',
      { className: 'arcade' },
      h('h1', {}, pixelText('Best scores')),
      games.length > 0
        ? tables
        : h('p', { className: 'note' }, 'No scores yet. Play a one-player game to set the first.'),
      problem && h('p', { className: 'note warning', role: 'status' }, problem),
      keyHelp(['← →', 'game and level'], ['Q', 'back']),
    ),
    address: () => ({ screen: 'scores', game: games.at(page)?.id, level: games.at(page)?.level }),
    onKey(key) {
      turn(ARROW_STEPS[key] ?? 0);
      return key in ARROW_STEPS;
    },
  };
};

function rowOf({ name, score }: Score, index: number): HTMLElement {
  const cells = [pixelText(String(index + 1)), h('bdi', {}, name), pixelText(String(score))];
  return h('tr', {}, ...cells.map((cell) => h('td', {}, cell)));
}
