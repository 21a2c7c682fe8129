import { make } from 'pacman-gym';
import { builtInAgent } from 'pacman-gym/agents';
import { Board } from './board/board.js';
import { playForever } from './board/demo.js';
import { editorScreen } from './editor/screen.js';
import { SMALL } from './games.js';
import { scoresScreen } from './play/scores-screen.js';
import { onePlayerMenu, twoPlayerMenu } from './play/setup.js';
import { trainScreen } from './train/screen.js';
import { h } from './ui/dom.js';
import { menuList, menuPage } from './ui/menu.js';
import { goTo, type Screen } from './ui/navigation.js';
import { pixelText } from './ui/pixel-text.js';
import { watchScreen } from './watch/screen.js';

export const mainMenu: Screen = (signal) => {
  const board = new Board('A demonstration game', signal);
  const env = make(SMALL);
  env.reset({ seed: 0 });
  board.show(env.scene());
  if (!matchMedia('(prefers-reduced-motion: reduce)').matches)
    void playForever(board, builtInAgent('expectimax'), env, signal);

  const menu = menuList([
    { label: 'One player', note: 'Ten games, by keyboard or touch.', choose: () => goTo(onePlayerMenu) },
    {
      label: 'Two players',
      note: 'Steer a ghost against a friend or an agent.',
      choose: () => goTo(twoPlayerMenu),
    },
    { label: 'Watch', note: 'See what an agent sees and why it moves.', choose: () => goTo(watchScreen()) },
    { label: 'Train', note: 'Set the rewards and see a network learn.', choose: () => goTo(trainScreen) },
    { label: 'Mazes', note: 'Draw a maze, then play it or train on it.', choose: () => goTo(editorScreen) },
    { label: 'Best scores', note: 'Kept in this browser.', choose: () => goTo(scoresScreen) },
  ]);
  const element = menuPage(h('h1', { className: 'logo' }, pixelText('Pacman gym')), menu, board);
  element.classList.add('title-screen');
  return { title: 'Main menu', element, onKey: menu.onKey };
};
