// A way for a client to hand over a batch's step through shared memory, and to learn there that it is done.
//
// A message passes through four threads, which takes as long as stepping 1,024 games. So a server that is busy-waiting
// watches the mailbox too, and a tight stepping loop needs no message. At any other time the client sends "stepMailbox".
import type { Reply } from './protocol.js';
import type { SharedMemory } from './shared-memory.js';

/** Offsets in bytes. The first four are 32-bit words. */
const enum At {
  /** The number of the client's latest step, which it writes after the actions. */
  Posted = 0,
  /** The number of the latest step whose whole reply is in shared memory. */
  Done = 64,
  /** 1 while the server is watching. */
  IsWatched = 68,
  /** The number of the latest step of which all but the observations is in shared memory. */
  Outcome = 72,
  Actions = 128,
}

/** Python has no memory barriers, so it relies on this processor to keep writes, and reads, in their order. */
const KEEPS_ORDER = process.arch === 'x64';

export const mailboxBytes = (actionCount: number): number => At.Actions + actionCount;

export class Mailbox {
  private readonly word = new Uint32Array(1);
  private readonly actions: Uint8Array;
  private played = 0;
  private outcome: { reply: Reply } | { error: unknown } = { reply: {} };

  constructor(
    private readonly memory: SharedMemory,
    actionCount: number,
    private readonly step: (actions: Uint8Array) => Reply,
  ) {
    this.actions = new Uint8Array(actionCount);
  }

  get hasStep(): boolean {
    return this.posted() !== this.played;
  }

  /** The reply to the latest step. However the server learns of a step, it plays it once. */
  reply(): Reply {
    this.play();
    if ('error' in this.outcome) throw this.outcome.error;
    return { ...this.outcome.reply, mailbox: KEEPS_ORDER ? this : undefined };
  }

  /** Plays any new step. False if its reply holds an error or more frames, which the client must ask for. */
  play(): boolean {
    const posted = this.posted();
    if (posted === this.played) return true;
    this.played = posted;
    try {
      this.memory.readMailbox(this.actions, At.Actions);
      this.outcome = { reply: this.step(this.actions) };
    } catch (error) {
      this.outcome = { error };
      return false;
    }
    if (this.outcome.reply.frames?.length) return false;
    this.write(At.Done, posted);
    return true;
  }

  announceOutcome(): void {
    this.write(At.Outcome, this.played);
  }

  startWatching(): void {
    this.write(At.IsWatched, 1);
  }

  /** A step that was posted meanwhile is played now, so that it comes before the client's later requests. */
  stopWatching(): void {
    this.write(At.IsWatched, 0);
    this.play();
  }

  /** Once the session has closed, nothing more is posted. */
  private posted(): number {
    if (this.memory.isClosed) return this.played;
    this.memory.readMailbox(this.word, At.Posted);
    return this.word[0];
  }

  private write(at: At, value: number): void {
    this.word[0] = value;
    if (!this.memory.isClosed) this.memory.writeMailbox(this.word, at);
  }
}
