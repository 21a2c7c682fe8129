// The one place where the page says that something went wrong.
import { PacmanGymError } from 'pacman-gym';
import { button } from './controls.js';
import { h } from './dom.js';

export const messageArea = h('div', { className: 'messages', role: 'alert' });

export function showMessage(text: string): void {
  messageArea.replaceChildren(h('p', {}, text), button('Dismiss', clearMessage));
}

export function clearMessage(): void {
  messageArea.replaceChildren();
}

export function showError(error: unknown): void {
  showMessage(error instanceof PacmanGymError ? error.message : `Something went wrong. ${String(error)}`);
}

/** Shows a user's mistake. Any other error is a bug, and goes on to the console. */
export function showMistake(error: unknown): void {
  if (!(error instanceof PacmanGymError)) throw error;
  showMessage(error.message);
}
