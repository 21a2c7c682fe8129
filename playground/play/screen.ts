// A game in progress: the standing, the board, and the controls around it.
import type { Scene } from 'pacman-gym';
import { Board } from '../board/board.js';
import { Clock } from '../board/clock.js';
import { describe, nextAfter, titleOf } from '../games.js';
import { button, keyHelp, Readouts } from '../ui/controls.js';
import { glyph, h } from '../ui/dom.js';
import { downloadReplay } from '../ui/files.js';
import { type MenuItem, menuList, moveFocus } from '../ui/menu.js';
import { goBack, replaceWith, type Screen } from '../ui/navigation.js';
import { pixelText } from '../ui/pixel-text.js';
import { watchScreen } from '../watch/screen.js';
import { connectInput } from './input.js';
import { type Lineup, Match } from './match.js';
import { nameEntry } from './name-entry.js';
import { perform } from './perform.js';
import { bestScores } from './scores.js';

const MOST_LIFE_ICONS = 5;

export function gameScreen(lineup: Lineup): Screen {
  return (signal) => {
    const game = new GameView(lineup, signal);
    return {
      title: titleOf(lineup.game),
      element: game.element,
      onKey: (key, event) => game.onKey(key, event),
    };
  };
}

class GameView {
  readonly element: HTMLElement;
  private readonly match: Match;
  private readonly input: ReturnType<typeof connectInput>;
  private readonly running = new AbortController();
  private readonly clock = new Clock(this.running.signal);
  private readonly standing = new Readouts(['Score', 'Best', 'Level', 'Lives']);
  private readonly curtain = h('div', { className: 'curtain', hidden: true });
  private readonly pauseButton = button('Pause', () => this.setPaused(!this.clock.isPaused));
  private readonly endButton = button('End Game', () => this.end());
  private readonly isRanked: boolean;
  private readonly best: number;

  constructor(
    private readonly lineup: Lineup,
    signal: AbortSignal,
  ) {
    this.match = new Match(lineup, `play/${crypto.getRandomValues(new Uint32Array(1))[0]}`);
    this.input = connectInput(lineup, this.match, signal);
    this.isRanked = lineup.game.isRanked && !lineup.ghost;
    this.best = (this.isRanked && bestScores.of(lineup.game)[0]?.score) || 0;
    const board = new Board('The game', signal);
    const ready = h('p', { className: 'ready' }, pixelText('Ready!'));
    const actions = [this.pauseButton, button('New Game', () => this.restart()), this.endButton];
    this.element = h(
      'section',
      { className: 'game' },
      this.standing.element,
      ready,
      board.element,
      ...this.input.pads,
      h('div', { className: 'game-actions' }, ...actions),
      this.help(),
      this.curtain,
    );

    signal.addEventListener('abort', () => this.running.abort());
    addEventListener('blur', () => this.setPaused(true), { signal });
    void perform(this.match, {
      board,
      clock: this.clock,
      showStanding: (scene) => this.showStanding(scene),
      showReady: (isReady) => (ready.hidden = !isReady),
    }).then(() => this.end());
  }

  onKey(key: string, event: KeyboardEvent): boolean {
    const isOver = this.running.signal.aborted;
    if (!isOver && key === 'escape') this.end();
    else if (!isOver && key === 'p') this.setPaused(event.repeat === this.clock.isPaused);
    else if (this.curtain.hidden) return this.input.press(event);
    // An arrow that was held as the game ended must not run through the menu.
    else return key.startsWith('arrow') && (event.repeat || moveFocus(this.curtain, key));
    return true;
  }

  private help(): HTMLElement {
    const steering: [string, string][] = [];
    if (this.lineup.pacman === 'human') steering.push(['← ↑ ↓ →', 'Pac-Man']);
    if (this.lineup.ghost === 'human') steering.push(['W A S D', 'ghost']);
    return keyHelp(...steering, ['P', 'pause'], ['Esc', 'end'], ['Q', 'back']);
  }

  private showStanding({ score, level, lives }: Scene): void {
    const hasLives = describe(this.lineup.game.id).agents.length > 1;
    const icons = Array.from({ length: Math.min(lives, MOST_LIFE_ICONS) }, () =>
      glyph(16, 16, 'M6.5 8l8-4.3A7.8 7.8 0 1 0 14.5 12.3z'),
    );
    this.standing.show({
      Score: pixelText(String(score)),
      Best: pixelText(this.isRanked ? String(Math.max(this.best, score)) : '-'),
      Level: pixelText(String(level)),
      Lives: hasLives
        ? h('span', { className: 'lives' }, ...icons, h('span', { className: 'unseen' }, String(lives)))
        : pixelText('-'),
    });
  }

  private setPaused(isPaused: boolean): void {
    if (this.running.signal.aborted || isPaused === this.clock.isPaused) return;
    this.clock.isPaused = isPaused;
    if (isPaused) {
      this.showCard(
        'Paused',
        [],
        [
          { label: 'Resume', choose: () => this.setPaused(false) },
          { label: 'New Game', choose: () => this.restart() },
          { label: 'End Game', choose: () => this.end() },
        ],
      );
    } else {
      this.setCurtain();
      this.element.focus();
    }
  }

  private restart(game = this.lineup.game): void {
    replaceWith(gameScreen({ ...this.lineup, game }));
  }

  private end(): void {
    if (this.running.signal.aborted) return;
    this.running.abort();
    const { game, ghost } = this.lineup;
    const { scene, env } = this.match;
    this.showStanding(scene);
    const next = scene.outcome === 'won' ? nextAfter(game) : undefined;
    const headings = ghost
      ? { won: 'Pac-Man wins!', lost: 'Ghost wins!' }
      : { won: 'You win!', lost: 'Game over' };
    const content: HTMLElement[] = [
      h('p', { className: 'final-score' }, 'Final score ', pixelText(String(scene.score))),
    ];
    if (this.isRanked && bestScores.qualifies(game, scene.score))
      content.push(nameEntry(game, scene.score, () => this.curtain.querySelector('button')?.focus()));
    this.showCard(scene.outcome === 'playing' ? 'Game over' : headings[scene.outcome], content, [
      ...(next ? [{ label: 'Next level', choose: () => this.restart(next) }] : []),
      { label: 'New Game', choose: () => this.restart() },
      {
        label: 'Watch replay',
        choose: () => replaceWith(watchScreen({ name: 'Your game', replay: env.replay() })),
      },
      { label: 'Download replay', choose: () => downloadReplay(env.replay()) },
      { label: 'Back', choose: goBack },
    ]);
  }

  private showCard(heading: string, content: HTMLElement[], items: MenuItem[]): void {
    const className = `card ${this.running.signal.aborted ? this.match.scene.outcome : 'paused'}`;
    const title = h('h1', {}, pixelText(heading));
    this.setCurtain(
      h('div', { className, role: 'dialog', ariaLabel: heading }, title, ...content, menuList(items).element),
    );
    this.curtain.querySelector<HTMLElement>('input, button')?.focus();
  }

  /** While a card shows, the controls behind it are out of reach. */
  private setCurtain(card?: HTMLElement): void {
    this.curtain.hidden = !card;
    this.curtain.replaceChildren(card ?? '');
    for (const part of this.element.querySelectorAll<HTMLElement>('.pad, .game-actions'))
      part.inert = Boolean(card);
  }
}
