import { spawnSync } from 'node:child_process';
import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../files/write.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const at = useTemporaryFolder();
const temporaryFolder = () => mkdtempSync(at('case-'));

/** Runs `code` where no file can pass 1 KiB. The system then cuts a write short, as it does on a full disk. */
function runWithLittleRoom(code: string) {
  const script = `import * as files from './dist/files/write.js';
    try { ${code} } catch (error) { console.log(String(error)); }`;
  return spawnSync('bash', ['-c', 'ulimit -f 1; exec node --input-type=module'], {
    input: script,
    encoding: 'utf8',
  });
}

test.each([
  ['writeAtomically', '"x".repeat(3000)'],
  ['writeAtomically', 'new Uint8Array(3000)'],
  ['appendAtomically', '"x".repeat(3000)'],
])('%s of %s that is cut short leaves the old file, and nothing else', (write, contents) => {
  const folder = temporaryFolder();
  const path = join(folder, 'file');
  const name = JSON.stringify(path);
  const { stdout } = runWithLittleRoom(
    `files.writeAtomically(${name}, 'old'); files.${write}(${name}, ${contents});`,
  );
  expect(stdout).toContain(`PacmanGymError: Cannot write ${path} (EFBIG: file too large)`);
  expect(readFileSync(path, 'utf8')).toBe('old');
  expect(readdirSync(folder)).toEqual(['file']);
});

test('a file is written through a link, and keeps its mode', () => {
  const path = join(temporaryFolder(), 'file');
  const link = `${path}-link`;
  writeAtomically(path, 'old', { mode: 0o600 });
  symlinkSync(path, link);
  writeAtomically(link, 'new');
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(path, 'utf8')).toBe('new');
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a pipe is written to, and not replaced', () => {
  const pipe = join(temporaryFolder(), 'pipe');
  const { stdout } = spawnSync(
    'bash',
    ['-c', 'mkfifo "$0"; timeout 20 cat "$0" & node --input-type=module; wait', pipe],
    {
      input: `import { writeAtomically } from './dist/files/write.js'; writeAtomically(${JSON.stringify(pipe)}, 'hello');`,
      encoding: 'utf8',
    },
  );
  expect(stdout).toBe('hello');
  expect(lstatSync(pipe).isFIFO()).toBe(true);
});

test('a path that cannot be written is named', () => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');
  expect(() => writeAtomically(join(file, 'inside'), '')).toThrow(
    `Cannot write ${join(file, 'inside')} (ENOTDIR`,
  );
});
