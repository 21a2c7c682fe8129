// How Node writes a file here: whole, or not at all. A failure leaves what was there, and names the file.
import { appendFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { PacmanGymError } from '../env/core/errors.js';

type Contents = string | Uint8Array;

// Node ignores this signal, so that a write past `ulimit -f` throws. The library's exit hook would make it fatal again.
process.on('SIGXFSZ', () => {});

/** Creates or replaces a file. Without a `mode`, one that is replaced keeps its own. */
export function writeAtomically(path: string, contents: Contents, { mode }: { mode?: number } = {}): void {
  writeTogether([{ path, contents, mode }]);
}

/** Writes files that belong together. None is replaced until all are on the disk, and then the first goes first. */
export function writeTogether(files: readonly { path: string; contents: Contents; mode?: number }[]): void {
  if (files.length === 0) return;
  const { path, contents, mode } = files[files.length - 1];
  const fill = (target: string, flush: boolean): void => {
    writeFileSync(target, contents, { flush });
    writeTogether(files.slice(0, -1));
  };
  try {
    // A pipe or a device, such as /dev/stdout, holds nothing to lose and must not be replaced.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return fill(path, false);
    // The library takes a short write for a whole one. So Node fills its temporary file, and throws on a full disk.
    writeFileAtomic.sync(path, '', {
      mode,
      fsync: false,
      tmpfileCreated: (temporary) => fill(temporary, true),
    });
  } catch (error) {
    throw error instanceof PacmanGymError ? error : cannotWrite(path, error);
  }
}

/** Adds a record to a log in place, so that a program that follows the log sees it. */
export function appendAtomically(path: string, record: Contents): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  try {
    appendFileSync(path, record);
  } catch (error) {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > size) truncateSync(path, size);
    throw cannotWrite(path, error);
  }
}

export function cannotWrite(path: string, cause: unknown): PacmanGymError {
  // What follows the comma in Node's message is the system call, and the temporary file's name.
  const [reason] = (cause as Error).message.split(',');
  return new PacmanGymError(
    `Cannot write ${path} (${reason}), so it is left as it was. Check its folder, and that the disk has room.`,
    { cause },
  );
}
