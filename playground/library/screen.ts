// Your work: the drawings, agents and replays in this browser, to open, rename, download and delete.
import { addressToWatch, agentEntryOf } from '../agent-registry.js';
import { nameOf } from '../games.js';
import { type Address, LONGEST_NAME } from '../ui/address.js';
import { compact } from '../ui/chart.js';
import { button, hint, panel, row } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { chooseFile, download, downloadMaze, downloadReplay } from '../ui/files.js';
import { clearMessage, showNotice } from '../ui/messages.js';
import { goTo } from '../ui/navigation.js';
import type { Screen } from '../ui/view.js';
import type { Item, Kind } from './items.js';
import { LAST_REPLAYS, library } from './library.js';

interface Section<K extends Kind> {
  readonly title: string;
  readonly note: string;
  summary(item: Item<K>): string;
  /** The screens that it opens in, by the label of their button. */
  places(item: Item<K>): Record<string, Address | undefined>;
  download(item: Item<K>): void;
}

const SECTIONS: { [K in Kind]: Section<K> } = {
  drawing: {
    title: 'Drawings',
    note: 'Each maze that you draw or open.',
    summary({ content: { versions, position, isPlayable } }) {
      const { width, height } = versions[position].draft;
      return `${width}x${height}${isPlayable ? '' : ', not playable yet'}`;
    },
    places: ({ id }) => ({ Edit: { screen: 'mazes', kept: id } }),
    download: ({ name, content }) => downloadMaze(content.file, name),
  },
  agent: {
    title: 'Agents',
    note: 'Each agent that you train or open.',
    summary({ content: { player, envId = '', run } }) {
      const steps = run?.history.at(-1)?.steps;
      return `${player === 'ghosts' ? 'Ghosts' : 'Pac-Man'} on ${nameOf(envId)}, ${steps === undefined ? 'from a file' : `${compact.format(steps)} steps`}`;
    },
    places: (item) => ({
      Watch: addressToWatch(agentEntryOf(item)),
      Curves: item.content.run && { screen: 'train', kept: item.id },
    }),
    download: ({ name, content }) => download(`${name}.json`, content.text),
  },
  replay: {
    title: 'Replays',
    note: `The last ${LAST_REPLAYS} games that you played or opened. Rename one to keep it for good.`,
    summary: ({ content: { replay, play } }) =>
      `${replay.actions.length} steps, ${play ? `score ${play.score}` : 'from a file'}`,
    places: ({ id, name, content: { replay, play } }) => ({
      Watch: { screen: 'replay', name, replay: JSON.stringify(replay) },
      Continue: play && play.state !== 'over' ? { ...play.address, kept: id } : undefined,
    }),
    download: ({ name, content }) => downloadReplay(content.replay, name),
  },
};

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const libraryScreen: Screen<'library'> = (_, signal) => {
  const unreadable = `Items that are damaged or come from a newer pacman-gym are left as they are: ${library.unreadable}.`;
  return {
    title: 'Your work',
    element: h(
      'section',
      { className: 'library' },
      h('h1', { className: 'unseen' }, 'Your work'),
      ...(['drawing', 'agent', 'replay'] as const).map((kind) => listOf(kind, signal)),
      library.unreadable > 0 && hint(unreadable),
      h(
        'footer',
        {},
        hint('All of this is in this browser alone. Download a copy of what matters.'),
        button('Open a file…', chooseFile),
      ),
    ),
  };
};

/** Rows stay in place while their items change, so that a run in progress takes no click or typing away. */
function listOf<K extends Kind>(kind: K, signal: AbortSignal): HTMLElement {
  const section: Section<K> = SECTIONS[kind];
  const list = h('ul');
  const rows = new Map<string, ItemRow<K>>();
  const update = (): void => {
    for (const [id, { element }] of rows) element.hidden = !library.get(kind, id);
    for (const item of library.list(kind).reverse()) {
      const itemRow = rows.get(item.id) ?? new ItemRow(section, item);
      if (!rows.has(item.id)) list.prepend(itemRow.element);
      rows.set(item.id, itemRow);
      itemRow.show(item);
    }
  };
  update();
  library.addEventListener('change', update, { signal });
  return panel(section.title, hint(section.note), list);
}

class ItemRow<K extends Kind> {
  readonly element: HTMLElement;
  private readonly name = h('input', { type: 'text', ariaLabel: 'Name', maxLength: LONGEST_NAME });
  private readonly summary = hint('');

  constructor(
    private readonly section: Section<K>,
    private item: Item<K>,
  ) {
    this.name.onchange = () => this.rename();
    const places = Object.entries(section.places(item)).flatMap(([label, address]) =>
      address ? button(label, () => goTo(section.places(this.item)[label] ?? address)) : [],
    );
    const actions = row(
      ...places,
      button('Download', () => section.download(this.item)),
      button('Delete', () => this.remove()),
    );
    this.element = h('li', {}, h('div', {}, this.name, this.summary), actions);
  }

  show(item: Item<K>): void {
    this.item = item;
    this.element.ariaLabel = item.name;
    if (document.activeElement !== this.name) this.name.value = item.name;
    const isAtRisk = library.isAtRisk(item);
    this.summary.textContent = `${this.section.summary(item)} · ${isAtRisk ? 'Not kept' : TIME.format(item.savedAt)}`;
    this.summary.classList.toggle('at-risk', isAtRisk);
  }

  private rename(): void {
    const name = this.name.value.trim();
    if (name) library.rename(this.item, name);
    this.name.value = this.item.name;
  }

  private remove(): void {
    const { item } = this;
    void library.remove(item);
    const undo = button('Undo', () => {
      library.put(item);
      clearMessage();
    });
    showNotice(`Deleted ${item.name}.`, undo);
    undo.focus();
  }
}
