// The menus that lead to a game: which game, level and difficulty, and who plays.
import { envIds, type Scene } from 'pacman-gym';
import { envFor, type AgentEntry, agentEntries } from '../agent-registry.js';
import { ownMaze } from '../editor/maze-document.js';
import {
  describe,
  difficultiesOf,
  type GameChoice,
  levelNote,
  levelsOf,
  nameOf,
  startOf,
  titleOf,
} from '../games.js';
import { chooseFile } from '../ui/files.js';
import { menuView, type PicturedItem } from '../ui/menu.js';
import { showMistake } from '../ui/messages.js';
import { goTo, type Screen } from '../ui/navigation.js';
import type { MatchSettings } from './match.js';
import { gameScreen } from './screen.js';

type Next = (game: GameChoice) => void;

export const onePlayerMenu: Screen = gameMenu('One player', 0, (game) =>
  goTo(gameScreen({ game, pacman: 'human' })),
);
export const twoPlayerMenu: Screen = gameMenu('Two players', 1, (game) => goTo(pacmanMenu(game)));

function gameMenu(title: string, leastGhosts: number, next: Next): Screen {
  return (signal) => {
    const items = envIds()
      .filter((id) => describe(id).agents.length > leastGhosts)
      .map((id): PicturedItem => {
        const own = ownMaze.gameUnder(id);
        const levels = [...levelsOf(id), ...(own && startOf(own).ghosts.length >= leastGhosts ? [own] : [])];
        return {
          label: nameOf(id),
          note: describe(id).summary,
          scene: () => startOf(levels[0]),
          choose: () =>
            levels.length > 1 ? goTo(levelMenu(levels, next)) : chooseDifficulty(levels[0], next),
        };
      });
    return menuView({ title, question: 'Choose a game', items }, signal);
  };
}

function levelMenu(levels: readonly GameChoice[], next: Next): Screen {
  const items = levels.map((game) => ({
    label: game.level,
    note: levelNote(game),
    scene: () => startOf(game),
    choose: () => chooseDifficulty(game, next),
  }));
  return (signal) => menuView({ title: nameOf(levels[0].id), question: 'Choose a level', items }, signal);
}

function chooseDifficulty(level: GameChoice, next: Next): void {
  const games = difficultiesOf(level);
  if (games.length === 1) return next(level);
  const items = games.map((game) => ({
    label: game.options.difficulty ?? '',
    note: 'The harder the game, the faster the ghost.',
    scene: () => startOf(game),
    choose: () => next(game),
  }));
  goTo((signal) => menuView({ title: nameOf(level.id), question: 'How hard?', items, first: 1 }, signal));
}

function pacmanMenu(game: GameChoice): Screen {
  return (signal) => {
    const scene = (): Scene => startOf(game);
    const onAgent = (entry: AgentEntry): void => void chooseAgent(entry).catch(showMistake);
    const chooseAgent = async (entry: AgentEntry): Promise<void> => {
      const pacman = await entry.load();
      // An agent that cannot read this game is refused now, before the next question.
      envFor(pacman, game);
      if (!signal.aborted) goTo(ghostMenu({ game, pacman }));
    };
    const items: PicturedItem[] = [
      {
        label: 'Player 1',
        note: 'A person, with the arrow keys.',
        scene,
        choose: () => goTo(ghostMenu({ game, pacman: 'human' })),
      },
      ...agentEntries().map((agent) => ({
        label: agent.name,
        note: NOTES[agent.origin],
        scene,
        choose: () => onAgent(agent),
      })),
      {
        label: 'Open a file...',
        note: 'The agent.json of a training run. You can also drop it here.',
        scene,
        choose: chooseFile,
      },
    ];
    return { ...menuView({ title: titleOf(game), question: 'Who is Pac-Man?', items }, signal), onAgent };
  };
}

const NOTES = {
  Yours: 'An agent of your own.',
  Shipped: 'A trained agent.',
  'Built in': 'An agent that needs no training.',
};

function ghostMenu(settings: MatchSettings): Screen {
  const item = (label: string, note: string, ghost: MatchSettings['ghost']): PicturedItem => ({
    label,
    note,
    scene: () => startOf(settings.game),
    choose: () => goTo(gameScreen({ ...settings, ghost })),
  });
  const items = [
    item('Player 2', 'A person, with W, A, S and D.', 'human'),
    item('Hunter', 'An agent that takes the shortest way to Pac-Man.', 'hunter'),
  ];
  return (signal) =>
    menuView({ title: titleOf(settings.game), question: 'Who is the ghost?', items }, signal);
}
