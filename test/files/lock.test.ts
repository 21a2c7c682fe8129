import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { withFolderLock } from '../../files/lock.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

jest.mock('fs-native-extensions', () => {
  throw new Error('No binary for this system');
});

const at = useTemporaryFolder();
const run = (folder: string) => withFolderLock(folder, async () => 'trained');

function claimedBy(host: string, pid: number) {
  const folder = at(`${host}-${pid}`);
  mkdirSync(folder);
  writeFileSync(join(folder, '.lock'), `${host} ${pid} 1\n`);
  return folder;
}

describe('where the system has no locks', () => {
  test('a second run is refused while the first lives', async () => {
    await withFolderLock(at('run'), () => expect(run(at('run'))).rejects.toThrow('Another run'));
    expect(await run(at('run'))).toBe('trained');
    await expect(run(claimedBy(hostname(), process.ppid))).rejects.toThrow('Another run');
  });

  test("a killed run's folder is free, even if this process has its id", async () => {
    for (const pid of [spawnSync(process.execPath, ['--version']).pid, process.pid])
      expect(await run(claimedBy(hostname(), pid))).toBe('trained');
  });

  test('a run on another machine is warned of', async () => {
    const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => {});
    expect(await run(claimedBy('elsewhere', process.ppid))).toBe('trained');
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('A run on elsewhere'));
  });
});
