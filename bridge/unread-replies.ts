// Counts the replies that wait in the server for a client to read them.
//
// ZeroMQ does not say how much it has queued. But it sends from our buffers, and holds on to each until it is sent.
// So a buffer that outlives a garbage collection is still in a queue.
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MEBIBYTE } from './limits.js';

/** A whole queue of smaller frames is a few megabytes at most. */
export const SMALLEST_COUNTED_BYTES = 4096;
/** How long a count stands while there are unread replies. */
const RECOUNT_MS = 100;

interface Sent {
  readonly client: string;
  readonly buffer: WeakRef<ArrayBufferLike>;
}

export class UnreadReplies {
  /** As of the last count. */
  bytes = 0;
  clients = new Set<string>();
  private sent: Sent[] = [];
  private uncountedBytes = 0;
  private countedAt = 0;
  /** A count takes some milliseconds, so it waits until this much more has been sent. */
  private readonly slackBytes: number;

  constructor(memoryLimit: number) {
    this.slackBytes = Math.max(8 * MEBIBYTE, memoryLimit / 16);
  }

  /** `frames` are sent to `client`, and nothing else in the server keeps them. */
  add(client: string, frames: readonly ArrayBufferView[]): void {
    const large = frames.filter(({ byteLength }) => byteLength >= SMALLEST_COUNTED_BYTES);
    for (const buffer of new Set(large.map((frame) => frame.buffer))) {
      this.sent.push({ client, buffer: new WeakRef(buffer) });
      this.uncountedBytes += buffer.byteLength;
    }
  }

  get isCountDue(): boolean {
    if (this.uncountedBytes > this.slackBytes) return true;
    return this.bytes > this.slackBytes && performance.now() - this.countedAt > RECOUNT_MS;
  }

  async count(): Promise<void> {
    // ZeroMQ lets go of what it has sent in a turn of the event loop.
    await setTimeout();
    collectGarbage();
    this.sent = this.sent.filter(({ buffer }) => buffer.deref());
    const bytes = this.sent.reduce((sum, { buffer }) => sum + (buffer.deref()?.byteLength ?? 0), 0);
    // A little is always on its way, and must not keep a full server counting.
    this.bytes = bytes > this.slackBytes ? bytes : 0;
    this.uncountedBytes = 0;
    this.clients = new Set(this.sent.map(({ client }) => client));
    this.countedAt = performance.now();
  }
}

let gc: (() => void) | undefined;

function collectGarbage(): void {
  if (!gc) setFlagsFromString('--expose-gc');
  (gc ??= runInNewContext('gc') as () => void)();
}
