// Parts by name: the built-in ones, and those that a user registers.
import { PacmanGymError, show, unknownName } from './errors.js';

export class Registry<Part> {
  private readonly parts: Map<string, Part>;

  constructor(
    private readonly kind: string,
    private readonly builtIn: Readonly<Record<string, Part>>,
  ) {
    this.parts = new Map(Object.entries(builtIn));
  }

  get names(): string[] {
    return [...this.parts.keys()];
  }

  isBuiltIn(name: string): boolean {
    return Object.hasOwn(this.builtIn, name);
  }

  get(name: unknown): Part {
    const part = this.parts.get(name as string);
    if (part !== undefined) return part;
    throw new PacmanGymError(
      `${unknownName(this.kind, name, this.names).message} If it is your own, first load the module that ` +
        'registers it: import it in your program, or run pacman-gym --import FILE with your command.',
    );
  }

  /** A user's part may replace an earlier one of theirs, as when a notebook's cell runs again. */
  add(name: string, part: Part): void {
    if (this.isBuiltIn(name))
      throw new PacmanGymError(`${show(name)} is a built-in ${this.kind}. Give yours another name.`);
    if (typeof name !== 'string' || name === '')
      throw new PacmanGymError(`Bad name for your ${this.kind}: ${show(name)}. Give it some text.`);
    this.parts.set(name, part);
  }
}
