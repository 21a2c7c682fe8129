// The menus that lead to a game. Their address holds the answers so far, and the first open question is asked.
import { envIds } from 'pacman-gym';
import { type AgentEntry, agentEntries, envFor } from '../agent-registry.js';
import { drawnLevelsOf } from '../editor/drawn-levels.js';
import {
  DEFAULT_GAME,
  describe,
  difficultiesOf,
  gameAt,
  type GameChoice,
  LEARNED_GHOSTS,
  levelAt,
  levelNote,
  levelsOf,
  nameOf,
  startOf,
  titleOf,
} from '../games.js';
import type { Address } from '../ui/address.js';
import { chooseFile } from '../ui/files.js';
import { menuView, type PicturedItem, type Question } from '../ui/menu.js';
import { showMistake } from '../ui/messages.js';
import { goTo } from '../ui/navigation.js';
import type { View } from '../ui/view.js';

type Answers = Omit<Address<'two-players'>, 'screen'> & { screen: 'one-player' | 'two-players' };
type Step = Question & Pick<View, 'onAgent'>;

export function setupScreen(answers: Answers, signal: AbortSignal): View {
  const step = questionAfter(answers, signal) ?? gameQuestion({ screen: answers.screen }, signal);
  return { ...menuView(step, signal), onAgent: step.onAgent };
}

function questionAfter(answers: Answers, signal: AbortSignal): Step | undefined {
  if (answers.game === undefined) return gameQuestion(answers, signal);
  const level = levelAt(answers);
  const levels = levelsFor(answers, level.id);
  if (answers.level === undefined && levels.length > 1) return levelQuestion(answers, levels, signal);
  const games = difficultiesOf(level);
  if (answers.difficulty === undefined && games.length > 1) return difficultyQuestion(answers, games, signal);
  if (answers.screen === 'one-player') return undefined;
  return answers.agent === undefined ? pacmanQuestion(answers, signal) : ghostQuestion(answers);
}

function answer(answers: Answers, signal: AbortSignal): void {
  goTo(questionAfter(answers, signal) ? answers : { ...answers, screen: 'play' });
}

const leastGhosts = ({ screen }: Answers): number => (screen === 'two-players' ? 1 : 0);

function levelsFor(answers: Answers, id: string): GameChoice[] {
  const drawn = drawnLevelsOf(id).filter((game) => startOf(game).ghosts.length >= leastGhosts(answers));
  return [...levelsOf(id), ...drawn];
}

function gameQuestion(answers: Answers, signal: AbortSignal): Step {
  const items = envIds()
    .filter((id) => describe(id).agents.length > leastGhosts(answers))
    .map((id) => ({
      label: nameOf(id),
      note: describe(id).summary,
      scene: () => startOf(levelsOf(id)[0]),
      choose: () => answer({ ...answers, game: id }, signal),
    }));
  return { title: leastGhosts(answers) ? 'Two players' : 'One player', question: 'Choose a game', items };
}

function levelQuestion(answers: Answers, levels: readonly GameChoice[], signal: AbortSignal): Step {
  const items: PicturedItem[] = levels.map((game) => ({
    label: game.level,
    note: levelNote(game),
    scene: () => startOf(game),
    choose: () => answer({ ...answers, ...game.address }, signal),
  }));
  const [first] = levels;
  if (answers.screen === 'one-player' && first.id === DEFAULT_GAME) {
    const play = (): void => goTo({ screen: 'play', ghosts: LEARNED_GHOSTS, ...first.address });
    items.push(seat(first, 'Learned ghosts', 'A team that was trained to catch Pac-Man.', play));
  }
  return { title: nameOf(first.id), question: 'Choose a level', items };
}

function difficultyQuestion(answers: Answers, games: readonly GameChoice[], signal: AbortSignal): Step {
  const items = games.map((game) => ({
    label: game.options.difficulty ?? '',
    note: 'The harder the game, the faster the ghost.',
    scene: () => startOf(game),
    choose: () => answer({ ...answers, ...game.address }, signal),
  }));
  return { title: nameOf(games[0].id), question: 'How hard?', items, first: 1 };
}

const NOTES = {
  Yours: 'An agent of your own.',
  Shipped: 'A trained agent.',
  'Built in': 'An agent that needs no training.',
};

function pacmanQuestion(answers: Answers, signal: AbortSignal): Step {
  const game = gameAt(answers);
  const chooseAgent = async (entry: AgentEntry): Promise<void> => {
    const pacman = await entry.load();
    try {
      // An agent that cannot read this game is refused now, before the next question.
      envFor(pacman, game);
    } finally {
      pacman.dispose?.();
    }
    if (!signal.aborted) goTo({ ...answers, agent: entry.reference });
  };
  const onAgent = (entry: AgentEntry): void => void chooseAgent(entry).catch(showMistake);
  const items = [
    seat(game, 'Player 1', 'A person, with the arrow keys.', () => goTo({ ...answers, agent: 'human' })),
    ...agentEntries('pacman').map((entry) =>
      seat(game, entry.name, NOTES[entry.origin], () => onAgent(entry)),
    ),
    seat(game, 'Open a file...', 'The agent.json of a training run. You can also drop it here.', chooseFile),
  ];
  return { title: titleOf(game), question: 'Who is Pac-Man?', items, onAgent };
}

function ghostQuestion(answers: Answers): Step {
  const game = gameAt(answers);
  const play = (ghosts: string): void => goTo({ ...answers, screen: 'play', ghosts });
  const items = [
    seat(game, 'Player 2', 'A person, with W, A, S and D, or the keys in their places.', () => play('human')),
    seat(game, 'Hunter', 'An agent that takes the shortest way to Pac-Man.', () => play('hunter')),
    ...agentEntries('ghosts').map((team) =>
      seat(game, team.name, 'A trained team, which steers all the ghosts.', () => play(team.reference)),
    ),
  ];
  return {
    title: titleOf(game),
    question: 'Who is the ghost?',
    items,
    onAgent: (team) => play(team.reference),
  };
}

function seat(game: GameChoice, label: string, note: string, choose: () => void): PicturedItem {
  return { label, note, choose, scene: () => startOf(game) };
}
