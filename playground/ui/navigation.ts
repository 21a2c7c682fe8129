// The stack of screens, the bar above them, and the keys that work on all of them.
import type { AgentEntry } from '../agent-registry.js';
import { button, icon } from './controls.js';
import { h } from './dom.js';
import { clearMessage, messageArea, showMistake } from './messages.js';
import { isMuted, playSound, setMuted } from './sound.js';

export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** `key` is in lower case. Returns whether it was bound to anything. */
  onKey?(key: string, event: KeyboardEvent): boolean;
  /** Takes an agent that was dropped in, which otherwise opens the Watch screen. */
  onAgent?(agent: AgentEntry): void;
}

/** Builds a view, anew each time that it is shown. `signal` aborts when it is left. */
export type Screen = (signal: AbortSignal) => View;

interface StackEntry {
  readonly screen: Screen;
  /** Which button had the focus when the next screen opened. */
  focus?: number;
}

let stack: StackEntry[] = [];
let shown: { view: View; controller: AbortController } | undefined;

const main = h('main');
const heading = h('span', { className: 'bar-title' });
const backButton = h('button', { type: 'button', onclick: goBack }, icon('left'), 'Back');
const muteButton = button('Mute', () => showMuted(!isMuted()));

export function startAt(screen: Screen): void {
  document.body.append(h('header', { className: 'bar' }, backButton, heading, muteButton), main, messageArea);
  muteButton.ariaPressed = String(isMuted());
  addEventListener('keydown', onKeyDown);
  addEventListener('popstate', goBack);
  show([{ screen }]);
}

export function goTo(screen: Screen): void {
  stack[stack.length - 1].focus = buttons().findIndex((element) => element === document.activeElement);
  show([...stack, { screen }]);
}

export const replaceWith = (screen: Screen): void => show([...stack.slice(0, -1), { screen }]);

/** Opens a screen straight from the main menu, wherever the user was. */
export const openAfresh = (screen: Screen): void => show([stack[0], { screen }]);

export function goBack(): void {
  if (stack.length === 1) return;
  playSound('back');
  show(stack.slice(0, -1));
}

export function currentView(): View {
  if (!shown) throw new Error('No screen is open yet.');
  return shown.view;
}

const buttons = (): HTMLElement[] => [...main.querySelectorAll('button')];

/** A screen that cannot be built leaves the present one in place. */
function show(next: StackEntry[]): void {
  const { screen, focus = -1 } = next[next.length - 1];
  const controller = new AbortController();
  let view: View;
  try {
    clearMessage();
    view = screen(controller.signal);
  } catch (error) {
    controller.abort();
    return showMistake(error);
  }
  shown?.controller.abort();
  [stack, shown] = [next, { view, controller }];
  // One spare entry in the history lets the browser's Back button go back a screen.
  if (stack.length > 1 && !history.state) history.pushState('inside', '');
  document.title = `${view.title} · pacman-gym`;
  heading.textContent = stack.length > 1 ? view.title : '';
  backButton.hidden = stack.length === 1;
  main.replaceChildren(view.element);
  main.scrollTop = 0;
  view.element.tabIndex = -1;
  (buttons()[focus] ?? main.querySelector<HTMLElement>('.first-focus') ?? view.element).focus();
}

function showMuted(muted: boolean): void {
  setMuted(muted);
  muteButton.ariaPressed = String(muted);
}

function onKeyDown(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === 'text';
  if (event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
  const key = event.key.toLowerCase();
  if (isTyping && key !== 'arrowup' && key !== 'arrowdown') return;
  if (key === 'q' || key === 'm') {
    if (event.repeat) return;
    if (key === 'q') goBack();
    else showMuted(!isMuted());
  } else if (!currentView().onKey?.(key, event)) return;
  event.preventDefault();
}
