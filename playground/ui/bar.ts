import { button, icon } from './controls.js';
import { h } from './dom.js';
import { isMuted, setMuted } from './sound.js';

/** The strip above every screen. */
export class Bar {
  readonly element: HTMLElement;
  private readonly heading = h('span', { className: 'bar-title' });
  private readonly backButton: HTMLElement;
  private readonly linkButton: HTMLElement;
  private readonly muteButton = button('Mute', () => this.toggleMute());

  constructor(onBack: () => void, onLink: () => void) {
    this.backButton = h('button', { type: 'button', onclick: onBack, hidden: true }, icon('left'), 'Back');
    this.linkButton = h('button', { type: 'button', onclick: onLink, hidden: true }, 'Copy link');
    this.muteButton.ariaPressed = String(isMuted());
    const actions = h('div', { className: 'bar-actions' }, this.linkButton, this.muteButton);
    this.element = h('header', { className: 'bar' }, this.backButton, this.heading, actions);
  }

  /** The main menu has no title here, and nothing to go back to. */
  show(title: string | undefined, hasLink: boolean): void {
    this.heading.textContent = title ?? '';
    this.backButton.hidden = title === undefined;
    this.linkButton.hidden = !hasLink;
  }

  toggleMute(): void {
    setMuted(!isMuted());
    this.muteButton.ariaPressed = String(isMuted());
  }
}
