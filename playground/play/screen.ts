// A game in progress: the status, the board, and the controls around it. The library keeps the game as it goes.
import { PacmanGymError } from 'pacman-gym';
import { findAgent, isOwn, loadUntil } from '../agent-registry.js';
import { Board } from '../board/board.js';
import { Clock } from '../board/clock.js';
import { gameAt, type GameChoice, nameOf, nextAfter, titleOf } from '../games.js';
import { type Item, randomId } from '../library/items.js';
import { library } from '../library/library.js';
import { Slot } from '../library/slot.js';
import type { Address } from '../ui/address.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { downloadReplay } from '../ui/files.js';
import { copyLink } from '../ui/links.js';
import { type MenuItem, menuList, moveFocus } from '../ui/menu.js';
import { showMistake } from '../ui/messages.js';
import { goBack, goTo, refreshAddress, replaceWith } from '../ui/navigation.js';
import { pixelText } from '../ui/pixel-text.js';
import type { Screen, View } from '../ui/view.js';
import { runGameLoop } from './game-loop.js';
import { connectInput, type Input } from './input.js';
import { Match } from './match.js';
import { nameEntry, saveScore } from './name-entry.js';
import { bestScores } from './scores.js';
import { Status } from './status.js';

/** A reload loses at most this many steps. */
const SAVE_EVERY_STEPS = 3;

export const gameScreen: Screen<'play'> = async ({ kept, seed = randomId(), ...rest }, signal) => {
  const address = { ...rest, seed };
  const { agent = 'human', ghosts } = address;
  const game = gameAt(address);
  const pacman = agent === 'human' ? agent : await loadUntil(signal, findAgent(agent, 'pacman'));
  const ghost = ghosts === 'human' || ghosts === 'hunter' ? ghosts : undefined;
  const team =
    ghost || ghosts === undefined ? undefined : await loadUntil(signal, findAgent(ghosts, 'ghosts'));
  const match = new Match({ game, pacman, ghost, team }, `play/${seed}`);
  const item = library.get('replay', kept);
  if (item) await match.catchUp(item.content.replay);
  return new GameView(address, match, item, signal);
};

class GameView implements View {
  readonly title: string;
  readonly element: HTMLElement;
  /** An ended game shows its final score. Unless the match is over, it can still go on. */
  private state: 'playing' | 'paused' | 'ended' = 'playing';
  private readonly game: GameChoice;
  private readonly isRanked: boolean;
  private readonly slot: Slot<'replay'>;
  private readonly input: Input;
  private readonly clock: Clock;
  private readonly status: Status;
  private readonly modal = h('div', { className: 'modal', hidden: true });

  constructor(
    private readonly start: Address<'play'>,
    private readonly match: Match,
    item: Item<'replay'> | undefined,
    signal: AbortSignal,
  ) {
    const { game, pacman, ghost, team } = match.settings;
    [this.game, this.title] = [game, team ? `${nameOf(game.id)} · ${team.name}` : titleOf(game)];
    this.isRanked = game.isRanked && pacman === 'human' && !ghost && !team;
    this.slot = new Slot('replay', this.title, item);
    this.input = connectInput(match, signal);
    this.clock = new Clock(signal);
    this.status = new Status(game, this.isRanked ? (bestScores.of(game)[0]?.score ?? 0) : undefined);
    const board = new Board('The game', signal);
    const ready = h('p', { className: 'ready' }, pixelText('Ready!'));
    const actions = [
      button('Pause', () => this.pause()),
      button('New Game', () => this.restart()),
      button('End Game', () => this.end()),
    ];
    this.element = h(
      'section',
      { className: 'game' },
      this.status.element,
      ready,
      board.element,
      ...this.input.pads,
      h('div', { className: 'game-actions' }, ...actions),
      this.input.help,
      this.modal,
    );

    if (item?.content.play?.state === 'playing') this.pause();
    else if (item) this.end();
    signal.addEventListener('abort', () => this.keep());
    addEventListener('blur', () => this.pause(), { signal });
    void runGameLoop(match, {
      board,
      clock: this.clock,
      showStatus: (scene) => this.status.show(scene),
      showReady: (isReady) => (ready.hidden = !isReady || this.state === 'ended'),
      onStep: () => (match.isOver || match.steps % SAVE_EVERY_STEPS === 1) && this.keep(),
    }).then(() => this.end());
  }

  address(): Address {
    return { ...this.start, kept: this.slot.id };
  }

  /** The same game from its start, for someone else to play. */
  link(): Address {
    this.pause();
    if (!isOwn(this.start.agent) && !isOwn(this.start.ghosts)) return this.start;
    throw new PacmanGymError(
      'Your own agent does not fit in a link. Send its file from Your work, or end the game and copy its replay link.',
    );
  }

  /** Steering comes first, since its keys bear other letters on other layouts: on AZERTY, the ghost's left is Q. */
  onKey(key: string, event: KeyboardEvent): boolean {
    const isPlaying = this.state === 'playing';
    if (isPlaying && this.input.has(event)) this.input.press(event);
    // An arrow that was held as the game ended must not run through the menu.
    else if (key.startsWith('arrow')) return !isPlaying && (event.repeat || moveFocus(this.modal, key));
    else if (this.input.has(event) || event.repeat) return true;
    else if (key === 'escape') this.end();
    else if (key === 'p' && this.state === 'paused') this.resume();
    else if (key === 'p' || (key === 'q' && isPlaying)) this.pause();
    else return false;
    return true;
  }

  /** Saves the game so far, and its score if it has ended. */
  private keep(): void {
    const { env, scene, steps, isOver } = this.match;
    const state = isOver ? 'over' : this.state === 'ended' ? 'ended' : 'playing';
    const kept = this.slot.content;
    if (steps === 0 || (kept?.replay.actions.length === steps && kept.play?.state === state)) return;
    const { id } = this.slot.save({
      replay: env.replay(),
      play: { address: this.start, score: scene.score, state },
    });
    if (this.isRanked && state !== 'playing') saveScore(this.game, id, scene.score);
    refreshAddress();
  }

  private pause(): void {
    if (this.state !== 'playing') return;
    this.setState('paused');
    this.showCard(
      'Paused',
      [],
      [
        { label: 'Resume', choose: () => this.resume() },
        { label: 'New Game', choose: () => this.restart() },
        { label: 'End Game', choose: () => this.end() },
        { label: 'Back', choose: goBack },
      ],
    );
  }

  private resume(): void {
    this.setState('playing');
    this.element.focus();
  }

  private restart(game = this.game): void {
    const { agent, ghosts } = this.start;
    replaceWith({ screen: 'play', agent, ghosts, ...game.address });
  }

  private end(): void {
    if (this.state === 'ended') return;
    this.setState('ended');
    const { scene, env, isOver, settings } = this.match;
    this.status.show(scene);
    const next = scene.outcome === 'won' ? nextAfter(this.game) : undefined;
    const headings = settings.ghost
      ? { won: 'Pac-Man wins!', lost: 'Ghost wins!' }
      : { won: 'You win!', lost: 'Game over' };
    const score = h('p', { className: 'final-score' }, 'Final score ', pixelText(String(scene.score)));
    const { id } = this.slot;
    const naming = id && nameEntry(this.game, id, () => this.modal.querySelector('button')?.focus());
    const replay: Address = { screen: 'replay', name: this.title, replay: JSON.stringify(env.replay()) };
    this.showCard(
      scene.outcome === 'playing' ? 'Game over' : headings[scene.outcome],
      naming ? [score, naming] : [score],
      [
        ...(isOver ? [] : [{ label: 'Keep playing', choose: () => this.resume() }]),
        ...(next ? [{ label: 'Next level', choose: () => this.restart(next) }] : []),
        { label: 'New Game', choose: () => this.restart() },
        { label: 'Watch replay', choose: () => goTo(replay) },
        { label: 'Copy replay link', choose: () => void copyLink(replay).catch(showMistake) },
        { label: 'Download replay', choose: () => downloadReplay(env.replay()) },
        { label: 'Back', choose: goBack },
      ],
    );
  }

  /** While a card shows, the controls behind it are out of reach. */
  private setState(state: GameView['state']): void {
    this.state = state;
    this.modal.hidden = state === 'playing';
    this.modal.replaceChildren();
    this.clock.isPaused = state !== 'playing';
    for (const part of this.element.querySelectorAll<HTMLElement>('.pad, .game-actions'))
      part.inert = state !== 'playing';
    this.keep();
  }

  private showCard(heading: string, content: HTMLElement[], items: MenuItem[]): void {
    const className = `card ${this.state === 'ended' ? this.match.scene.outcome : 'paused'}`;
    const title = h('h1', {}, pixelText(heading));
    this.modal.append(
      h('div', { className, role: 'dialog', ariaLabel: heading }, title, ...content, menuList(items).element),
    );
    const first = this.modal.querySelector<HTMLElement>('input, button');
    first?.classList.add('first-focus');
    first?.focus();
  }
}
