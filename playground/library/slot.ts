import type { Contents, Item, Kind } from './items.js';
import { library } from './library.js';

/** The place in the library of something that keeps changing: a drawing, a run or a game. */
export class Slot<K extends Kind> {
  /** Without `item`, the first save adds one called `firstName`. */
  constructor(
    private readonly kind: K,
    private readonly firstName: string,
    private item?: Item<K>,
  ) {}

  get id(): string | undefined {
    return this.item?.id;
  }

  /** As it was last saved from here. */
  get content(): Contents[K] | undefined {
    return this.item?.content;
  }

  get name(): string {
    return (library.get(this.kind, this.id) ?? this.item)?.name ?? this.firstName;
  }

  /** If another tab has changed the item meanwhile, that version stays, and this one goes on as a copy. */
  save(content: Contents[K]): Item<K> {
    const stored = library.get(this.kind, this.id);
    const isOurs = stored !== undefined && stored.revision === this.item?.revision;
    return (this.item = isOurs
      ? library.change(stored, content)
      : library.add(this.kind, this.name, content));
  }
}
