// A file in memory that the server writes a batch's arrays to, and that a client on the same machine maps.
//
// It never has a name, so the system frees it with its last user, however they end. A client opens it through
// /proc/PID/fd, which Linux allows only to the server's own user.
import { randomBytes } from 'node:crypto';
import { closeSync, constants, openSync, writevSync } from 'node:fs';
import { CACHE_LINE } from '../env/core/buffers.js';
import { RequestError } from './protocol.js';

/** Linux's O_TMPFILE, which Node has no name for. */
const UNNAMED = 0o20000000 | constants.O_DIRECTORY;

export const CAN_SHARE = process.platform === 'linux';

const aligned = (bytes: number): number => CACHE_LINE * Math.ceil(bytes / CACHE_LINE);

/** The size of a file for these arrays. */
export const sharedBytesOf = (arrays: readonly ArrayBufferView[]): number =>
  arrays.reduce((sum, { byteLength }) => sum + aligned(byteLength), CACHE_LINE);

export class SharedMemory {
  readonly bytes: number;
  /** What a client needs to find the file, to know it for this one, and to find the arrays in it. */
  readonly description: { pid: number; fd: number; token: string; frames: [offset: number, bytes: number][] };
  private readonly fd: number;
  /** The file's whole content, padding included. */
  private readonly parts: NodeJS.ArrayBufferView[];

  /** `arrays` are kept, and each `write` copies what they hold then. */
  constructor(arrays: readonly NodeJS.ArrayBufferView[]) {
    const token = randomBytes(CACHE_LINE / 2).toString('hex');
    const frames: [number, number][] = [];
    this.parts = [Buffer.from(token)];
    this.bytes = CACHE_LINE;
    for (const array of arrays) {
      const padding = aligned(array.byteLength) - array.byteLength;
      frames.push([this.bytes, array.byteLength]);
      this.parts.push(array, ...(padding > 0 ? [Buffer.alloc(padding)] : []));
      this.bytes += array.byteLength + padding;
    }
    this.fd = -1;
    try {
      this.fd = openSync('/dev/shm', UNNAMED | constants.O_RDWR, 0o600);
      // This takes all the file's pages now, so no later write can find /dev/shm full.
      this.write();
    } catch (error) {
      this.close();
      throw new RequestError('limit', `The server cannot share memory: ${(error as Error).message}.`);
    }
    this.description = { pid: process.pid, fd: this.fd, token, frames };
  }

  write(): void {
    if (writevSync(this.fd, this.parts, 0) < this.bytes) throw new Error('/dev/shm is full');
  }

  close(): void {
    if (this.fd >= 0) closeSync(this.fd);
  }
}
