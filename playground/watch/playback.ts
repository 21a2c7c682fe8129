import { field, icon, iconButton, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { refreshAddress } from '../ui/navigation.js';

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64];

/** The controls of a playback, and where in it the viewer is. */
export class Playback {
  readonly element: HTMLElement;
  /** In steps, with a fraction while it plays. */
  position = 0;
  private isPlaying = true;
  private speed = 1;
  /** A step that was asked for before the episode had reached it. */
  private awaited?: number;
  private lastStep = 0;
  private isAtEnd = false;
  private readonly toggleButton = iconButton('Pause', 'pause', () => this.toggle());
  private readonly slider = h('input', { type: 'range', min: '0', max: '0', value: '0', ariaLabel: 'Step' });
  private readonly counter = h('span', { className: 'counter' });

  constructor() {
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    const speeds = SPEEDS.map((value) => ({ label: `${value}×`, value }));
    this.element = h(
      'div',
      { className: 'playback', role: 'group', ariaLabel: 'Playback' },
      iconButton('Step back', 'previous', () => this.stepBy(-1)),
      this.toggleButton,
      iconButton('Step forward', 'next', () => this.stepBy(1)),
      this.slider,
      this.counter,
      field(
        'Speed',
        select(
          speeds,
          (speed) => speed === this.speed,
          (speed) => (this.speed = speed),
        ),
      ),
    );
  }

  get step(): number {
    return this.awaited ?? Math.floor(this.position);
  }

  /** The address has a step only while the picture stands still. */
  get pausedStep(): number | undefined {
    return this.isPlaying ? undefined : this.step;
  }

  /** Plays a new episode from its start, or pauses it at `step`. */
  begin(step?: number): void {
    this.position = this.lastStep = 0;
    this.counter.textContent = '';
    this.element.classList.add('waiting');
    this.setPlaying(step === undefined, step);
  }

  toggle(): void {
    if (!this.isPlaying && this.isAtEnd) this.position = 0;
    if (this.isPlaying) this.stepBy(0);
    else this.setPlaying(true);
  }

  stepBy(steps: number): void {
    this.seek(Math.floor(this.position) + steps);
  }

  /** Moves on by `steps` at normal speed. It waits at the last step so far, and stops there if that is the end. */
  advance(steps: number, lastStep: number, isComplete: boolean): void {
    this.lastStep = lastStep;
    if (this.isPlaying) this.position = Math.min(this.position + steps * this.speed, lastStep);
    if (this.awaited !== undefined && (isComplete || this.awaited <= lastStep)) this.seek(this.awaited);
    this.isAtEnd = isComplete && this.position === lastStep;
    if (this.isAtEnd && this.isPlaying) this.setPlaying(false);

    const step = Math.floor(this.position);
    const isWaiting = this.awaited !== undefined;
    const text = `${isWaiting ? '…' : step} / ${lastStep}${isComplete ? '' : '+'}`;
    if (text === this.counter.textContent) return;
    this.counter.textContent = text;
    this.element.classList.toggle('waiting', isWaiting);
    [this.slider.max, this.slider.value] = [String(lastStep), String(step)];
  }

  private seek(step: number): void {
    this.position = Math.min(Math.max(step, 0), this.lastStep);
    this.setPlaying(false);
  }

  private setPlaying(isPlaying: boolean, awaited?: number): void {
    [this.isPlaying, this.awaited] = [isPlaying, awaited];
    this.toggleButton.ariaLabel = this.toggleButton.title = isPlaying ? 'Pause' : 'Play';
    this.toggleButton.replaceChildren(icon(isPlaying ? 'pause' : 'right'));
    refreshAddress();
  }
}
