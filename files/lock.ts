// The operating system holds this lock, so it ends with its process, however that dies.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { PacmanGymError } from '../env/core/errors.js';
import { appendAtomically, cannotWrite } from './write.js';

/** Does `work` as the only run in a folder. A folder that is made for it, and stays empty, is removed. */
export async function withFolderLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const path = join(folder, '.lock');
  let isNew: boolean, descriptor: number;
  try {
    isNew = mkdirSync(folder, { recursive: true }) !== undefined;
    descriptor = openSync(path, 'a+');
  } catch (error) {
    throw cannotWrite(folder, error);
  }
  try {
    if (!(await tryLock(descriptor, path))) {
      throw new PacmanGymError(
        `Another run is training in ${folder}. Wait for it or stop it, or choose another --out.`,
      );
    }
    return await work().finally(() => {
      rmSync(path, { force: true });
      if (isNew && readdirSync(folder).length === 0) rmdirSync(folder);
    });
  } finally {
    closeSync(descriptor);
  }
}

async function tryLock(descriptor: number, path: string): Promise<boolean> {
  try {
    const locks = await import('fs-native-extensions');
    // A lock on a file that its last holder has just removed keeps nobody out.
    return (
      locks.tryLock(descriptor) &&
      statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(descriptor).ino
    );
  } catch {
    // Some network disks have no locks, and the library has no binary for Alpine. Process ids stand in there.
    return claim(path);
  }
}

/** Adds this process to the file's list, and says whether all those before it have ended. */
function claim(path: string): boolean {
  const own = [hostname(), process.pid, performance.timeOrigin].join(' ');
  appendAtomically(path, `${own}\n`);
  const claims = readFileSync(path, 'utf8').split('\n');
  return !claims.slice(0, claims.lastIndexOf(own)).some((earlier) => {
    const [host, pid] = earlier.split(' ');
    if (host !== hostname()) {
      process.emitWarning(`A run on ${host} has used ${dirname(path)}. Make sure that it has ended.`);
      return false;
    }
    // A container that starts again gives its process the same id.
    return Number(pid) === process.pid ? earlier === own : isAlive(Number(pid));
  });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
