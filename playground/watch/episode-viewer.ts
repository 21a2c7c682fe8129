import { Board } from '../board/board.js';
import { Clock } from '../board/clock.js';
import { interpolate } from '../board/scenes.js';
import { ticksPerSecond } from '../games.js';
import { Readouts } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import type { Episode } from './frames.js';
import { Inspector } from './inspector.js';
import { Timeline } from './timeline.js';
import { Playback } from './playback.js';

/** Shows an episode: its board, the playback controls, and the inspector's account of the present step. */
export class EpisodeViewer {
  readonly element: HTMLElement;
  readonly playback = new Playback();
  readonly inspector: Inspector;
  timeline?: Timeline;
  private readonly board: Board;
  private readonly status = new Readouts(['Score', 'Lives', 'Level', 'Outcome']);
  /** What is on show, so that a paused picture is not drawn again and again. */
  private drawn?: { position: number; hasNext: boolean };

  constructor(signal: AbortSignal) {
    this.board = new Board('The game being watched', signal);
    this.inspector = new Inspector(signal, () => (this.drawn = undefined));
    this.element = h(
      'div',
      { className: 'panel viewer' },
      this.status.element,
      this.board.element,
      this.playback.element,
      this.inspector.switches,
    );
    void this.run(new Clock(signal));
  }

  /** Resolves once every frame is made, or `signal` aborts. */
  open(episode: Episode, signal: AbortSignal): Promise<void> {
    this.timeline = new Timeline(episode);
    this.drawn = undefined;
    this.playback.rewind();
    return this.timeline.fill(signal);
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
