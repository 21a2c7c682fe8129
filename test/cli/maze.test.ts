import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { PALETTE } from '../../env/render/palette.js';

const folder = mkdtempSync(join(tmpdir(), 'pacman-maze-'));
afterAll(() => rmSync(folder, { recursive: true }));

const maze = (...args: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), 'maze', ...args], {
    cwd: folder,
    encoding: 'utf8',
  });

writeFileSync(join(folder, 'my maze.lay'), '\uFEFF%%%%%%%\r\n%P.G%o%\r\n%%%%%%%\r\n', 'utf16le');
writeFileSync(join(folder, 'twins.lay'), '%P.P%');
mkdirSync(join(folder, 'layouts'));
writeFileSync(join(folder, 'layouts', 'course.lay'), '%P.%');
writeFileSync(join(folder, 'notepad.lay.txt'), '%P.%');
writeFileSync(join(folder, 'wide.lay'), `%P${'.'.repeat(300)}%`);

test('draws a file and reports its contents, with warnings on stderr', () => {
  expect(maze('my maze.lay')).toMatchObject({
    status: 0,
    stdout:
      '██████████████\n██> · B ██o ██\n██████████████\n7x3, lay format: 1 dot, 1 power pellet, 1 ghost\n',
    stderr: "warning: A dot cannot be reached from Pac-Man's start, at line 2, column 6.\n",
  });
});

test('reports a built-in maze as JSON, and saves its picture', () => {
  const { stdout } = maze('classic', '--json', '--png', 'classic.png', '--tile-size', '10');
  expect(JSON.parse(stdout)).toMatchObject({ width: 28, height: 31, dots: 240, powerPellets: 4, ghosts: 4 });
  const { width, height, data } = PNG.sync.read(readFileSync(join(folder, 'classic.png')));
  const pellet = 4 * (35 * width + 15);
  expect([width, height, ...data.subarray(pellet, pellet + 3)]).toEqual([280, 310, ...PALETTE.food]);
});

test('does not print a maze that no terminal could show', () => {
  const { stdout, stderr } = maze('wide.lay');
  expect(stdout).toBe('303x1, lay format: 300 dots, 0 power pellets, 0 ghosts\n');
  expect(stderr).toContain('--png');
});

test.each([
  [['twins.lay'], 'two Pac-Men, at line 1, column 2'],
  [['missing.lay'], 'no maze file at missing.lay'],
  [['twins'], 'Did you mean twins.lay?'],
  [['course'], `Did you mean ${join('layouts', 'course.lay')}?`],
  [['notepad.lay'], 'Did you mean notepad.lay.txt?'],
  [['.'], 'is a folder'],
  [['smal'], 'Did you mean "small"?'],
  [['wide.lay', '--format', 'lvl'], 'no known wall mark'],
  [['wide.lay', '--png', 'wide.lay'], 'would replace'],
  [['tiny', '--png', '.'], 'is a folder'],
])('%j is refused in one line', (args, message) => {
  const { status, stdout, stderr } = maze(...args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
});
