// A game in progress: the status, the board, and the controls around it.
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
import { type MatchSettings, Match } from './match.js';
import { nameEntry } from './name-entry.js';
import { runGameLoop } from './game-loop.js';
import { bestScores } from './scores.js';

const MAX_LIFE_ICONS = 5;

export function gameScreen(settings: MatchSettings): Screen {
  return (signal) => {
    const game = new GameView(settings, signal);
    return {
      title: titleOf(settings.game),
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
  private readonly status = new Readouts(['Score', 'Best', 'Level', 'Lives']);
  private readonly modal = h('div', { className: 'modal', hidden: true });
  private readonly pauseButton = button('Pause', () => this.setPaused(!this.clock.isPaused));
  private readonly endButton = button('End Game', () => this.end());
  private readonly isRanked: boolean;
  private readonly best: number;

  constructor(
    private readonly settings: MatchSettings,
    signal: AbortSignal,
  ) {
    this.match = new Match(settings, `play/${crypto.getRandomValues(new Uint32Array(1))[0]}`);
    this.input = connectInput(settings, this.match, signal);
    this.isRanked = settings.game.isRanked && !settings.ghost;
    this.best = (this.isRanked && bestScores.of(settings.game)[0]?.score) || 0;
    const board = new Board('The game', signal);
    const ready = h('p', { className: 'ready' }, pixelText('Ready!'));
    const actions = [this.pauseButton, button('New Game', () => this.restart()), this.endButton];
    this.element = h(
      'section',
      { className: 'game' },
      this.status.element,
      ready,
      board.element,
      ...this.input.pads,
      h('div', { className: 'game-actions' }, ...actions),
      this.help(),
      this.modal,
    );

    signal.addEventListener('abort', () => this.running.abort());
    addEventListener('blur', () => this.setPaused(true), { signal });
    void runGameLoop(this.match, {
      board,
      clock: this.clock,
      showStatus: (scene) => this.showStatus(scene),
      showReady: (isReady) => (ready.hidden = !isReady),
    }).then(() => this.end());
  }

  onKey(key: string, event: KeyboardEvent): boolean {
    const isOver = this.running.signal.aborted;
    if (!isOver && key === 'escape') this.end();
    else if (!isOver && key === 'p') this.setPaused(event.repeat === this.clock.isPaused);
    else if (this.modal.hidden) return this.input.press(event);
    // An arrow that was held as the game ended must not run through the menu.
    else return key.startsWith('arrow') && (event.repeat || moveFocus(this.modal, key));
    return true;
  }

  private help(): HTMLElement {
    const steering: [string, string][] = [];
    if (this.settings.pacman === 'human') steering.push(['← ↑ ↓ →', 'Pac-Man']);
    if (this.settings.ghost === 'human') steering.push(['W A S D', 'ghost']);
    return keyHelp(...steering, ['P', 'pause'], ['Esc', 'end'], ['Q', 'back']);
  }

  private showStatus({ score, level, lives }: Scene): void {
    const hasLives = describe(this.settings.game.id).agents.length > 1;
    const icons = Array.from({ length: Math.min(lives, MAX_LIFE_ICONS) }, () =>
      glyph(16, 16, 'M6.5 8l8-4.3A7.8 7.8 0 1 0 14.5 12.3z'),
    );
    this.status.show({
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
      this.setModal();
      this.element.focus();
    }
  }

  private restart(game = this.settings.game): void {
    replaceWith(gameScreen({ ...this.settings, game }));
  }

  private end(): void {
    if (this.running.signal.aborted) return;
    this.running.abort();
    const { game, ghost } = this.settings;
    const { scene, env } = this.match;
    this.showStatus(scene);
    const next = scene.outcome === 'won' ? nextAfter(game) : undefined;
    const headings = ghost
      ? { won: 'Pac-Man wins!', lost: 'Ghost wins!' }
      : { won: 'You win!', lost: 'Game over' };
    const content: HTMLElement[] = [
      h('p', { className: 'final-score' }, 'Final score ', pixelText(String(scene.score))),
    ];
    if (this.isRanked && bestScores.qualifies(game, scene.score))
      content.push(nameEntry(game, scene.score, () => this.modal.querySelector('button')?.focus()));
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
    this.setModal(
      h('div', { className, role: 'dialog', ariaLabel: heading }, title, ...content, menuList(items).element),
    );
    this.modal.querySelector<HTMLElement>('input, button')?.focus();
  }

  /** While a card shows, the controls behind it are out of reach. */
  private setModal(card?: HTMLElement): void {
    this.modal.hidden = !card;
    this.modal.replaceChildren(card ?? '');
    for (const part of this.element.querySelectorAll<HTMLElement>('.pad, .game-actions'))
      part.inert = Boolean(card);
  }
}
