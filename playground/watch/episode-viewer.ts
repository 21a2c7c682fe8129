import { PacmanGymError, type Replay } from 'pacman-gym';
import { Board } from '../board/board.js';
import { Clock } from '../board/clock.js';
import { interpolate } from '../board/scenes.js';
import { ticksPerSecond } from '../games.js';
import { button, hint, keyHelp, panel, Readouts, row } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { chooseFile, downloadReplay } from '../ui/files.js';
import { showMistake } from '../ui/messages.js';
import type { Episode } from './frames.js';
import { Inspector } from './inspector.js';
import { Timeline } from './timeline.js';
import { Playback } from './playback.js';

/** Shows an episode: its board, the playback controls, and the inspector's account of the present step. */
export class EpisodeViewer {
  readonly element: HTMLElement;
  readonly playback = new Playback();
  private readonly inspector: Inspector;
  private timeline?: Timeline;
  private readonly board: Board;
  private readonly status = new Readouts(['Score', 'Lives', 'Level', 'Outcome']);
  /** What is on show, so that a paused picture is not drawn again and again. */
  private drawn?: { position: number; hasNext: boolean };

  /** `subject` says what is on show, or chooses it. */
  constructor(subject: HTMLElement, signal: AbortSignal) {
    this.board = new Board('The game being watched', signal);
    this.inspector = new Inspector(signal, () => (this.drawn = undefined));
    const stage = h(
      'div',
      { className: 'panel viewer' },
      this.status.element,
      this.board.element,
      this.playback.element,
      this.inspector.switches,
    );
    const { Actions, Reward, Observation } = this.inspector.panels;
    const files = row(
      button('Open a file…', chooseFile),
      button('Download replay', () => this.download()),
    );
    const source = panel('Subject', subject, files, hint('Or drop an agent.json or a replay on the page.'));
    const help = keyHelp(['Space', 'pause'], ['← →', 'step'], ['Q', 'back']);
    this.element = h(
      'section',
      { className: 'lab watch' },
      h('h1', { className: 'unseen' }, 'Watch'),
      stage,
      h('div', { className: 'side' }, source, Actions, Reward),
      h('div', { className: 'side' }, Observation, help),
    );
    void this.run(new Clock(signal));
  }

  /** Drops the episode on show. The next will play from its start, or pause at `step`. */
  clear(step?: number): void {
    this.timeline = this.drawn = undefined;
    this.playback.begin(step);
  }

  /** Resolves once every frame is made, or `signal` aborts. */
  show(episode: Episode, signal: AbortSignal): Promise<void> {
    this.timeline = new Timeline(episode);
    return this.timeline.fill(signal);
  }

  replay(): Replay {
    if (this.timeline?.isComplete) return this.timeline.episode.replay();
    throw new PacmanGymError('The game is still being played. Try again when the step count stops growing.');
  }

  onKey(key: string, { target }: KeyboardEvent): boolean {
    const { playback } = this;
    const isOn = (selector: string): boolean => target instanceof Element && target.matches(selector);
    if (key === ' ' && !isOn('button, select, [type=checkbox]')) playback.toggle();
    else if (key === 'arrowleft' && !isOn('select, [type=number]')) playback.stepBy(-1);
    else if (key === 'arrowright' && !isOn('select, [type=number]')) playback.stepBy(1);
    else return false;
    return true;
  }

  private download(): void {
    try {
      downloadReplay(this.replay());
    } catch (error) {
      showMistake(error);
    }
  }

  private async run(clock: Clock): Promise<never> {
    for (;;) {
      const seconds = (await clock.nextFrame()) / 1000;
      const { timeline, playback } = this;
      if (!timeline?.frames.length) continue;
      playback.advance(
        seconds * ticksPerSecond(timeline.episode.id),
        timeline.frames.length - 1,
        timeline.isComplete,
      );
      this.draw(timeline, playback.position);
    }
  }

  private draw(timeline: Timeline, position: number): void {
    const step = Math.floor(position);
    const [frame, next] = [timeline.frames[step], timeline.frames.at(step + 1)];
    const { drawn } = this;
    const hasNext = next !== undefined;
    if (drawn?.position === position && drawn.hasNext === hasNext) return;
    this.drawn = { position, hasNext };

    const scene = interpolate(frame.scene, (next ?? frame).scene, position - step);
    this.board.show(scene, this.inspector.overlays(timeline, position, scene));
    if (drawn && Math.floor(drawn.position) === step && drawn.hasNext === hasNext) return;
    const { score, lives, level, outcome } = frame.scene;
    this.status.show({ Score: score, Lives: lives, Level: level, Outcome: outcome });
    this.inspector.showStep(timeline, step);
  }
}
