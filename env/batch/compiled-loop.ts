// The step loop of one batch: WebAssembly where it can be, and else the JavaScript that it was compiled from.
import type { Heap } from '../wasm/heap.js';
import { Runtime } from '../wasm/runtime.js';
import { PROGRAM } from './compiled.js';
import { ENTRY_POINTS } from './entry.js';

export class CompiledLoop {
  /** The entry points. A call whose arguments hold a user's function runs in JavaScript. */
  run = ENTRY_POINTS;
  private runtime: Runtime | null;

  /** With no heap it is all JavaScript. */
  constructor(heap: Heap | null) {
    const runtime = (this.runtime = heap && PROGRAM && Runtime.start({ ...PROGRAM }, heap));
    if (runtime === null) return;
    const compiled = Object.entries(ENTRY_POINTS).map(([name, source]) => [name, runtime.compiled(source)]);
    this.run = Object.fromEntries(compiled);
  }

  /** Why some calls run in JavaScript. */
  get refusals(): readonly string[] {
    return this.runtime?.refusals ?? [];
  }

  /** Whether calls with this argument run compiled, as far as any have shown. */
  compiles(argument: object): boolean {
    return this.runtime !== null && !this.runtime.refuses(argument);
  }

  /** Call after changing the fields of an object that compiled code reads, or one element of a list. */
  refresh(object: object, index?: number): void {
    this.runtime?.refresh(object, index);
  }

  /** Leaves every later call to JavaScript. */
  stop(): void {
    this.run = ENTRY_POINTS;
    this.runtime = null;
  }
}
