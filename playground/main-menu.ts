import { make } from 'pacman-gym';
import { builtInAgent } from 'pacman-gym/agents';
import { Board } from './board/board.js';
import { playForever } from './board/demo.js';
import { SMALL } from './games.js';
import type { ScreenName } from './ui/address.js';
import { h } from './ui/dom.js';
import { menuList, menuPage } from './ui/menu.js';
import { goTo } from './ui/navigation.js';
import { pixelText } from './ui/pixel-text.js';
import type { Screen } from './ui/view.js';

const ITEMS: [screen: ScreenName, label: string, note: string][] = [
  ['one-player', 'One player', 'Every game, by keyboard or touch.'],
  ['two-players', 'Two players', 'Steer a ghost against a friend or an agent.'],
  ['watch', 'Watch', 'See what an agent sees and why it moves.'],
  ['train', 'Train', 'Set the rewards and see a network learn.'],
  ['mazes', 'Mazes', 'Draw a maze, then play it or train on it.'],
  ['library', 'Your work', 'Your drawings, agents and last games.'],
  ['scores', 'Best scores', 'Kept in this browser.'],
];

export const mainMenu: Screen<'menu'> = (_, signal) => {
  const board = new Board('A demonstration game', signal);
  const env = make(SMALL);
  env.reset({ seed: 0 });
  board.show(env.scene());
  if (!matchMedia('(prefers-reduced-motion: reduce)').matches)
    void playForever(board, builtInAgent('expectimax'), env, signal);

  const menu = menuList(
    ITEMS.map(([screen, label, note]) => ({ label, note, choose: () => goTo({ screen }) })),
  );
  const element = menuPage(h('h1', { className: 'logo' }, pixelText('Pacman gym')), menu, board);
  element.classList.add('title-screen');
  return { title: 'Main menu', element, onKey: menu.onKey };
};
