// Runs the step loop as WebAssembly. It and the JavaScript that it was compiled from work on the same arrays,
// so either can take over from the other at any step.
import type { Encoder } from '../observations/encoder.js';
import { FeaturesEncoder } from '../observations/features/features.js';
import { type Round, nextEnded, paint, playAll, writeMasks } from './step-loop.js';
import { fromBase64 } from '../core/stored.js';
import { PROGRAM } from '../wasm/compiled.js';
import { CALLABLE, type ENTRY_POINTS } from './entry.js';
import { type Heap, HeapFull } from '../wasm/heap.js';
import { Mirror, NotCompiled } from '../wasm/mirror.js';
import { GAMES_AT_ONCE } from './prefetch.js';
import type { Program } from '../wasm/program.js';

export interface StepLoop {
  /** How many games to play and draw before going on to the next. */
  readonly gamesAtOnce: number;
  nextEnded(round: Round, first: number): number;
  playAll(round: Round, first: number, end: number): number;
  paint(round: Round, encoder: Encoder, first: number, end: number): void;
  writeMasks(round: Round, first: number, end: number): void;
}

const ALL_GAMES = 2 ** 29;

export const JAVASCRIPT_LOOP: StepLoop = { gamesAtOnce: ALL_GAMES, nextEnded, playAll, paint, writeMasks };

type Exports = Record<keyof typeof ENTRY_POINTS, (...args: number[]) => number> & {
  constants: WebAssembly.Global;
};

const modules = new Map<string, WebAssembly.Module>();

function moduleOf(base64: string): WebAssembly.Module {
  const module = modules.get(base64) ?? new WebAssembly.Module(fromBase64(base64));
  modules.set(base64, module);
  return module;
}

export class CompiledLoop implements StepLoop {
  private readonly mirror: Mirror;
  private readonly exports: Exports;
  /** Where each game has a board of its own, a mirror for each, whose room its next board takes over. */
  private rooms: Mirror[] = [];
  private roundAt = 0;
  /** 0 for an encoder that was not compiled. */
  private encoderAt = 0;

  /** Null where this batch cannot run compiled: it has a user's ghost mind, say, or the host forbids it. */
  static start(heap: Heap, round: Round, encoder: Encoder, hasOwnBoards: boolean): CompiledLoop | null {
    try {
      const loop = PROGRAM && new CompiledLoop(PROGRAM, heap, round, encoder);
      if (!loop?.copyAll()) return null;
      if (hasOwnBoards) loop.rooms = loop.mirror.divide(round.games.length);
      return loop;
    } catch (error) {
      // A page's security policy can forbid WebAssembly, and old browsers limit the size of a module.
      // Errors are known by name, since in a sandbox such as jest's they come from another realm.
      if (['CompileError', 'RangeError'].includes((error as Error).name)) return null;
      throw error;
    }
  }

  private constructor(
    private readonly program: Program,
    heap: Heap,
    private readonly round: Round,
    private readonly encoder: Encoder,
  ) {
    this.mirror = new Mirror(heap, program.structs);
    const host: WebAssembly.ModuleImports = { memory: heap.memory };
    for (const name of program.hostMethods) {
      host[name] = (address: number, ...args: number[]): number =>
        (this.originalAt(address) as Record<string, (...args: number[]) => number>)[name](...args);
    }
    const isShared = String(heap.memory.buffer[Symbol.toStringTag]) === 'SharedArrayBuffer';
    const module = moduleOf(isShared ? program.sharedBinary : program.binary);
    this.exports = new WebAssembly.Instance(module, { host }).exports as Exports;
  }

  get gamesAtOnce(): number {
    return this.rooms.length > 0 ? GAMES_AT_ONCE : ALL_GAMES;
  }

  nextEnded(_round: Round, first: number): number {
    return this.exports.nextEnded(this.roundAt, first);
  }

  playAll(_round: Round, first: number, end: number): number {
    if (this.rooms.length > 0) this.exports.prefetchBoards(this.roundAt, first, end);
    return this.exports.playAll(this.roundAt, first, end);
  }

  paint(round: Round, encoder: Encoder, first: number, end: number): void {
    if (this.encoderAt === 0) return paint(round, encoder, first, end);
    if (this.rooms.length > 0 && encoder instanceof FeaturesEncoder)
      this.exports.prefetchAtlases(this.roundAt, this.encoderAt, first, end);
    this.exports.paint(this.roundAt, this.encoderAt, first, end);
  }

  writeMasks(_round: Round, first: number, end: number): void {
    this.exports.writeMasks(this.roundAt, first, end);
  }

  /** Call when a game is on another board. Returns false if there is no room for it. */
  refresh(slot: number): boolean {
    const room: Mirror | undefined = this.rooms[slot];
    room?.clear();
    const mirror = room ?? this.mirror;
    try {
      mirror.refresh(this.round.games[slot]);
      if (this.encoderAt !== 0 && this.encoder.perGame) mirror.refresh(this.encoder.perGame, slot);
      return true;
    } catch (error) {
      if (error instanceof HeapFull) return this.copyAll();
      throw error;
    }
  }

  private originalAt(address: number): object | undefined {
    return this.mirror.originalAt(address) ?? this.rooms[this.mirror.partAt(address)].originalAt(address);
  }

  /** Starts the copies afresh in one mirror, which frees those of boards that no game is on any more. */
  private copyAll(): boolean {
    const { mirror, program } = this;
    const [roundShape, encoderShape] = program.signatures.paint;
    mirror.clear();
    this.rooms = [];
    this.roundAt = this.encoderAt = 0;
    try {
      this.exports.constants.value = mirror.wordFor(program.constants, { struct: 0 });
      this.roundAt = mirror.wordFor(this.round, roundShape);
      if (CALLABLE.includes(this.encoder.drawActors))
        this.encoderAt = mirror.wordFor(this.encoder, encoderShape);
      return true;
    } catch (error) {
      if (error instanceof NotCompiled || error instanceof HeapFull) return false;
      throw error;
    }
  }
}
