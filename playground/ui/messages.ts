// The one place where the page says that something went wrong, or that something was done.
import { PacmanGymError } from 'pacman-gym';
import { button } from './controls.js';
import { h } from './dom.js';

export const messageArea = h('div', { className: 'messages', role: 'alert' });

export function showNotice(text: string, ...controls: HTMLElement[]): void {
  messageArea.className = 'messages';
  messageArea.replaceChildren(h('p', {}, text), ...controls, button('Dismiss', clearMessage));
}

export function showMessage(text: string): void {
  showNotice(text);
  messageArea.classList.add('error');
}

export function clearMessage(): void {
  messageArea.replaceChildren();
}

export const describeError = (error: unknown): string =>
  error instanceof PacmanGymError ? error.message : `Something went wrong. ${String(error)}`;

/** Shows a user's mistake. Any other error is a bug, and goes on to the console. */
export function showMistake(error: unknown): void {
  // What was loading has been left.
  if (error instanceof DOMException && error.name === 'AbortError') return;
  if (!(error instanceof PacmanGymError)) throw error;
  showMessage(error.message);
}
