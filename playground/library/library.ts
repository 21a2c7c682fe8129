// The user's drawings, agents and replays. The page reads them from memory, and IndexedDB follows each change.
import { createStore, del, get, update, values } from 'idb-keyval';
import { LONGEST_NAME } from '../ui/address.js';
import { type Contents, isItem, type Item, type Kind, randomId, VERSION } from './items.js';

const NAME = 'pacman-gym';
/** Replays that the user has renamed do not count, and stay. */
export const LAST_REPLAYS = 20;

/** It fires "change" after any change, whether made in this tab or in another. */
class Library extends EventTarget {
  /** Why work is not being stored, if it is not. */
  problem?: 'full' | 'off';
  /** How many stored items are damaged or newer than this page. They are left as they are. */
  unreadable = 0;
  private readonly items = new Map<string, Item>();
  /** The ids of the items that are newer in memory than in storage, and of those that are being written. */
  private readonly unsaved = new Set<string>();
  private readonly writing = new Set<string>();
  /** For each id, the revision that this tab last read from storage. */
  private readonly revisionsRead = new Map<string, string>();
  private readonly tab = randomId();
  private readonly store = createStore(NAME, 'library');
  private readonly otherTabs = new BroadcastChannel(NAME);

  async open(): Promise<void> {
    this.otherTabs.onmessage = ({ data: id }: MessageEvent<string>) => void this.reread(id);
    await this.attempt(async () => {
      const stored = await values<unknown>(this.store);
      const items = stored.filter(isItem);
      for (const item of items) this.take(item);
      this.unreadable = stored.length - items.length;
    });
  }

  /** The newest first. */
  list<K extends Kind>(kind: K): Item<K>[] {
    return [...this.items.values()]
      .filter((item): item is Item<K> => item.kind === kind)
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  get<K extends Kind>(kind: K, id: string | undefined): Item<K> | undefined {
    const item = this.items.get(id ?? '');
    return item?.kind === kind ? (item as Item<K>) : undefined;
  }

  /** Whether closing the page would lose it. */
  isAtRisk({ id }: Item): boolean {
    return this.problem !== undefined && this.unsaved.has(id);
  }

  /** A name that is taken gets a number. */
  add<K extends Kind>(kind: K, name: string, content: Contents[K]): Item<K> {
    const names = new Set(this.list(kind).map((item) => item.name));
    let free = name.slice(0, LONGEST_NAME);
    const stem = free.replace(/ \(\d+\)$/, '');
    for (let number = 2; names.has(free); number++) free = `${stem} (${number})`;
    const item = this.change({ id: randomId(), kind, name: free, isRenamed: false }, content);
    const replays = this.list('replay').filter(({ isRenamed }) => !isRenamed);
    for (const old of replays.slice(LAST_REPLAYS)) void this.remove(old);
    return item;
  }

  change<K extends Kind>(
    item: Pick<Item<K>, 'id' | 'kind' | 'name' | 'isRenamed'>,
    content: Contents[K],
  ): Item<K> {
    const revision = `${this.tab}/${randomId()}`;
    return this.put({ ...item, version: VERSION, revision, savedAt: Date.now(), content });
  }

  rename(item: Item, name: string): void {
    this.put({ ...item, name, isRenamed: true });
  }

  /** Stores an item just as it is, as when its deletion is undone. */
  put<K extends Kind>(item: Item<K>): Item<K> {
    this.items.set(item.id, item);
    this.unsaved.add(item.id);
    void this.write(item.id);
    this.announce();
    return item;
  }

  async remove({ id }: Item): Promise<void> {
    this.items.delete(id);
    this.unsaved.delete(id);
    this.announce();
    await this.attempt(() => del(id, this.store));
    this.otherTabs.postMessage(id);
    // There may be room for them now.
    for (const waiting of this.unsaved) void this.write(waiting);
  }

  /** Changes that come during a write are written together after it. */
  private async write(id: string): Promise<void> {
    const item = this.items.get(id);
    if (!item || this.writing.has(id)) return;
    this.writing.add(id);
    await this.attempt(async () => {
      let replaced: Item | undefined;
      await update<Item>(id, (stored) => ((replaced = stored), item), this.store);
      if (this.items.get(id) === item) this.unsaved.delete(id);
      this.otherTabs.postMessage(id);
      // Another tab wrote it too lately for this one to have heard, so that version becomes a copy.
      if (replaced && !this.hasSeen(replaced)) this.add(replaced.kind, replaced.name, replaced.content);
    });
    this.writing.delete(id);
    if (this.items.get(id) !== item) await this.write(id);
  }

  private hasSeen({ id, revision }: Item): boolean {
    return revision.startsWith(`${this.tab}/`) || revision === this.revisionsRead.get(id);
  }

  private async reread(id: string): Promise<void> {
    const stored = await get<unknown>(id, this.store);
    if (this.unsaved.has(id)) return;
    if (isItem(stored)) this.take(stored);
    else this.items.delete(id);
    this.announce();
  }

  private take(item: Item): void {
    this.items.set(item.id, item);
    this.revisionsRead.set(item.id, item.revision);
  }

  private async attempt(action: () => Promise<void>): Promise<void> {
    const before = this.problem;
    try {
      await action();
      if (this.unsaved.size === 0) this.problem = undefined;
    } catch (error) {
      this.problem = error instanceof Error && error.name === 'QuotaExceededError' ? 'full' : 'off';
    }
    if (this.problem ?? before) this.announce();
  }

  private announce(): void {
    this.dispatchEvent(new Event('change'));
  }
}

export const library = new Library();
