// Lists that arrows move through and Enter chooses from.
import type { Scene } from 'pacman-gym';
import { Board } from '../board/board.js';
import { keyHelp } from './controls.js';
import { h } from './dom.js';
import { pixelText } from './pixel-text.js';
import { playSound } from './sound.js';
import type { View } from './view.js';

export interface MenuItem {
  readonly label: string;
  /** Shown while the item has the focus. */
  readonly note?: string;
  choose(): void;
  onFocus?(): void;
}

interface MenuList {
  readonly element: HTMLElement;
  readonly note: HTMLElement;
  readonly help: HTMLElement;
  onKey(key: string): boolean;
}

export const ARROW_STEPS: Record<string, number | undefined> = {
  arrowup: -1,
  arrowleft: -1,
  arrowdown: 1,
  arrowright: 1,
};

/** Moves the focus among the controls of `container`, round and round. Returns whether `key` is an arrow. */
export function moveFocus(container: HTMLElement, key: string): boolean {
  const step = ARROW_STEPS[key];
  if (step === undefined) return false;
  const controls = [...container.querySelectorAll<HTMLElement>('button, input')];
  const index = controls.findIndex((control) => control === document.activeElement);
  controls.at(index < 0 ? 0 : (index + step) % controls.length)?.focus();
  playSound('move');
  return true;
}

export function menuList(items: readonly MenuItem[], first = 0): MenuList {
  const note = h('p', { className: 'note', ariaLive: 'polite' });
  const buttons = items.map((item, index) => {
    const element = h(
      'button',
      { type: 'button', className: index === first ? 'first-focus' : '' },
      pixelText(item.label),
    );
    element.onfocus = () => {
      note.textContent = item.note ?? '';
      item.onFocus?.();
    };
    element.onpointermove = () => {
      // A nudged mouse must not take the focus from a name that is being typed.
      if (!(document.activeElement instanceof HTMLInputElement)) element.focus({ preventScroll: true });
    };
    element.onclick = () => {
      playSound('choose');
      item.choose();
    };
    return element;
  });
  const element = h('nav', { className: 'menu', ariaLabel: 'Menu' }, ...buttons);
  const help = keyHelp(['↑ ↓', 'move'], ['Enter', 'select'], ['Q', 'back'], ['M', 'mute']);
  return { element, note, help, onKey: (key) => moveFocus(element, key) };
}

export interface PicturedItem extends MenuItem {
  scene(): Scene;
}

export interface Question {
  readonly title: string;
  readonly question: string;
  readonly items: readonly PicturedItem[];
  /** The item that begins with the focus. */
  readonly first?: number;
}

/** A question, its answers, and a picture of the answer that has the focus. */
export function menuView({ title, question, items, first }: Question, signal: AbortSignal): View {
  const board = new Board('The maze', signal);
  const menu = menuList(
    items.map((item) => ({ ...item, onFocus: () => board.show(item.scene()) })),
    first,
  );
  return { title, element: menuPage(h('h1', {}, pixelText(question)), menu, board), onKey: menu.onKey };
}

/** A heading over a menu, with a board beside it. */
export function menuPage(heading: HTMLElement, menu: MenuList, board: Board): HTMLElement {
  const preview = h('div', { className: 'preview' }, board.element, menu.note);
  const layout = h('div', { className: 'menu-layout' }, menu.element, preview);
  return h('section', { className: 'arcade' }, heading, layout, menu.help);
}

export function errorView(title: string, cause: string, toMainMenu: () => void): View {
  const menu = menuList([{ label: 'Main menu', choose: toMainMenu }]);
  const note = h('p', { className: 'note warning', role: 'alert' }, cause);
  return {
    title,
    element: h('section', { className: 'arcade' }, h('h1', {}, pixelText(title)), note, menu.element),
  };
}
