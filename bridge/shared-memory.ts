// A file in memory that the server writes a batch's arrays to, and that a client on the same machine maps.
//
// It never has a name, so the system frees it with its last user, however they end. A client opens it through
// /proc/PID/fd, which Linux allows only to the server's own user.
import { randomBytes } from 'node:crypto';
import { closeSync, constants, openSync, readSync, writeSync, writevSync } from 'node:fs';
import { CACHE_LINE } from '../env/core/buffers.js';
import { RequestError } from './protocol.js';

/** Linux's O_TMPFILE, which Node has no name for. */
const UNNAMED = 0o20000000 | constants.O_DIRECTORY;
/** The file holds a token, the mailbox and then the arrays. Each starts on a cache line. */
const MAILBOX_AT = CACHE_LINE;

export const CAN_SHARE = process.platform === 'linux';

type Span = [offset: number, bytes: number];

const aligned = (bytes: number): number => CACHE_LINE * Math.ceil(bytes / CACHE_LINE);

/** The size of a file for these arrays. */
export const sharedBytesOf = (arrays: readonly ArrayBufferView[], mailboxBytes: number): number =>
  arrays.reduce((sum, { byteLength }) => sum + aligned(byteLength), MAILBOX_AT + aligned(mailboxBytes));

export class SharedMemory {
  readonly bytes: number;
  /** What a client needs to find the file, to know it for this one, and to find its parts. */
  readonly description: { pid: number; fd: number; token: string; mailbox: Span; frames: Span[] };
  private fd = -1;
  /** Each array, and then the padding after it. */
  private readonly parts: NodeJS.ArrayBufferView[] = [];

  /** `arrays` are kept, and each `writeArrays` copies what they hold then. */
  constructor(arrays: readonly NodeJS.ArrayBufferView[], mailboxBytes: number) {
    const token = randomBytes(MAILBOX_AT / 2).toString('hex');
    const frames: Span[] = [];
    this.bytes = sharedBytesOf([], mailboxBytes);
    const head = Buffer.from(token.padEnd(this.bytes, '\0'));
    for (const array of arrays) {
      const padding = aligned(array.byteLength) - array.byteLength;
      frames.push([this.bytes, array.byteLength]);
      this.parts.push(array, Buffer.alloc(padding));
      this.bytes += array.byteLength + padding;
    }
    try {
      this.fd = openSync('/dev/shm', UNNAMED | constants.O_RDWR, 0o600);
      // This takes all the file's pages now, so no later write can find /dev/shm full.
      if (writevSync(this.fd, [head, ...this.parts], 0) < this.bytes) throw new Error('/dev/shm is full');
    } catch (error) {
      this.close();
      throw new RequestError('limit', `The server cannot share memory: ${(error as Error).message}.`);
    }
    this.description = { pid: process.pid, fd: this.fd, token, mailbox: [MAILBOX_AT, mailboxBytes], frames };
  }

  get isClosed(): boolean {
    return this.fd < 0;
  }

  /** Those from index `start` up to `end`. */
  writeArrays(start: number, end: number): void {
    writevSync(this.fd, this.parts.slice(2 * start, 2 * end), this.description.frames[start][0]);
  }

  readMailbox(into: NodeJS.ArrayBufferView, offset: number): void {
    readSync(this.fd, into, 0, into.byteLength, MAILBOX_AT + offset);
  }

  writeMailbox(from: NodeJS.ArrayBufferView, offset: number): void {
    writeSync(this.fd, from, 0, from.byteLength, MAILBOX_AT + offset);
  }

  close(): void {
    if (!this.isClosed) closeSync(this.fd);
    this.fd = -1;
  }
}
