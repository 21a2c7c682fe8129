// Shows the screen at the browser's address, and passes it the keys. The browser's history is the only history.
import { type Address, hashOf, MAIN_MENU, parseAddress, type ScreenName } from './address.js';
import { Bar } from './bar.js';
import { h } from './dom.js';
import { keyOf } from './keys.js';
import { copyLink } from './links.js';
import { errorView } from './menu.js';
import { clearMessage, describeError, messageArea, showMistake } from './messages.js';
import { playSound } from './sound.js';
import type { Screen, Screens, View } from './view.js';

/** What an entry of the history holds. One that came from a link has only its hash. */
interface Visit {
  readonly address: Address;
  /** Whether the entry before it is the playground's own. */
  readonly hasPrevious: boolean;
  /** Which button had the focus when the next screen opened. */
  readonly focus?: number;
}

/** Browsers refuse a page that changes its address many times a second. */
const REFRESH_MS = 250;

let screens: Screens;
/** The view of a bad link has no visit, so that its address stays to be mended or reloaded. */
let shown: { view: View; visit?: Visit; controller: AbortController } | undefined;
let opening: AbortController | undefined;
let refresh: 'idle' | 'resting' | 'due' = 'idle';

const main = h('main');
const bar = new Bar(goBack, () => void copyShownLink().catch(showMistake));

/** `banner` stands between the bar and every screen. */
export async function startNavigation(all: Screens, banner: HTMLElement): Promise<void> {
  screens = all;
  document.body.append(bar.element, banner, main, messageArea);
  addEventListener('keydown', onKeyDown);
  addEventListener('popstate', () => void followHistory());
  await followHistory();
}

/** A screen that cannot be built leaves the present one in place, with a message. */
export function goTo(address: Address): void {
  const focus = buttons().findIndex((element) => element === document.activeElement);
  open({ address, hasPrevious: true }, (visit) => {
    storeShown({ focus });
    history.pushState(visit, '', hashOf(address));
  }).catch(showMistake);
}

export function replaceWith(address: Address): void {
  open({ address, hasPrevious: shown?.visit?.hasPrevious ?? false }, replaceVisit).catch(showMistake);
}

/** As the browser's Back, but from a screen that a link opened it leads to the main menu. */
export function goBack(): void {
  // A second press before the browser has answered might go back past the playground.
  if (!shown || main.ariaBusy || shown.visit?.address.screen === 'menu') return;
  playSound('back');
  if (!shown.visit?.hasPrevious) return goTo(MAIN_MENU);
  storeShown();
  main.ariaBusy = 'true';
  history.back();
}

export function refreshAddress(): void {
  if (refresh !== 'idle') return void (refresh = 'due');
  storeShown();
  refresh = 'resting';
  setTimeout(() => {
    const isDue = refresh === 'due';
    refresh = 'idle';
    if (isDue) refreshAddress();
  }, REFRESH_MS);
}

export const currentView = (): View | undefined => shown?.view;

async function followHistory(): Promise<void> {
  leave();
  opening?.abort();
  try {
    await open(
      (history.state as Visit | null) ?? { address: parseAddress(location.hash), hasPrevious: false },
    );
  } catch (error) {
    const view = errorView('Cannot open this link', describeError(error), () => goTo(MAIN_MENU));
    mount(view, new AbortController());
  }
}

async function open(visit: Visit, record?: (visit: Visit) => void): Promise<void> {
  opening?.abort();
  const controller = (opening = new AbortController());
  main.ariaBusy = 'true';
  clearMessage();
  try {
    const screen = screens[visit.address.screen] as Screen<ScreenName>;
    const view = await screen(visit.address, controller.signal);
    if (controller.signal.aborted) return;
    record?.(visit);
    mount(view, controller, visit);
    storeShown();
  } catch (error) {
    if (controller.signal.aborted) return;
    controller.abort();
    throw error;
  } finally {
    if (opening === controller) [opening, main.ariaBusy] = [undefined, null];
  }
}

/** The history has moved on by now, so a view that saves as it goes must not write its address. */
function leave(): void {
  const controller = shown?.controller;
  shown = undefined;
  controller?.abort();
}

function mount(view: View, controller: AbortController, visit?: Visit): void {
  leave();
  shown = { view, visit, controller };
  document.title = `${view.title} · pacman-gym`;
  bar.show(visit?.address.screen === 'menu' ? undefined : view.title, view.link !== undefined);
  main.replaceChildren(view.element);
  [main.scrollTop, main.ariaBusy, view.element.tabIndex] = [0, null, -1];
  (buttons()[visit?.focus ?? -1] ?? main.querySelector<HTMLElement>('.first-focus') ?? view.element).focus();
}

/** Writes the shown view's present address into its entry of the history. */
function storeShown(more?: Pick<Visit, 'focus'>): void {
  if (!shown?.visit) return;
  const { view, visit } = shown;
  shown.visit = { ...visit, ...more, address: view.address?.() ?? visit.address };
  if (JSON.stringify(shown.visit) !== JSON.stringify(history.state)) replaceVisit(shown.visit);
}

const replaceVisit = (visit: Visit): void => history.replaceState(visit, '', hashOf(visit.address));

const buttons = (): HTMLElement[] => [...main.querySelectorAll('button')];

async function copyShownLink(): Promise<void> {
  const address = shown?.view.link?.();
  if (address) await copyLink(address);
}

function onKeyDown(event: KeyboardEvent): void {
  // A browser that fills in a form sends events with no key.
  if (event.altKey || !event.key || !shown) return;
  const { view } = shown;
  const key = keyOf(event);
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === 'text';
  if (isTyping && key !== 'arrowup' && key !== 'arrowdown') return;
  const isBound =
    event.ctrlKey || event.metaKey
      ? view.onShortcut?.(key, event)
      : view.onKey?.(key, event) || onCommonKey(key, event);
  if (isBound) event.preventDefault();
}

function onCommonKey(key: string, { repeat }: KeyboardEvent): boolean {
  if (key !== 'q' && key !== 'm') return false;
  if (repeat) return true;
  if (key === 'q') goBack();
  else bar.toggleMute();
  return true;
}
