// The operating system holds this lock, so it ends with its process, however that dies.
import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PacmanGymError } from '../env/core/errors.js';
import { cannotWrite } from './write.js';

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
    // Some network disks have no locks, and the library has no binary for Alpine. People train there all the same.
    process.emitWarning(
      `This system cannot lock ${path}, so take care to start only one run in that folder.`,
    );
    return true;
  }
}
