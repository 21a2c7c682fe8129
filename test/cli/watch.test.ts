import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GifReader } from 'omggif';
import { makeParallel, recordReplay, verifyReplay } from '../../env/index.js';

const MAIN = resolve('dist/cli/main.js');
const SMALL = ['--env', 'PacMan-Small-v0', '--seed', '1000'];

const folder = mkdtempSync(join(tmpdir(), 'pacman-watch-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (...args: string[]) =>
  spawnSync(process.execPath, [MAIN, ...args], { cwd: folder, encoding: 'utf8' });
const read = (name: string) => readFileSync(join(folder, name));

const played = run('watch', 'greedy', ...SMALL, '--episode', '2', '--save-replay', 'game.json');
const replay = JSON.parse(read('game.json').toString());

test('with no terminal it prints the last frame, in plain text, and saves the replay', () => {
  const { steps, score } = verifyReplay(replay);
  const lines = played.stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(10);
  expect(lines[9]).toMatch(new RegExp(`^score ${score} .* (won|lost) after ${steps} steps$`));
  expect(played.stdout).not.toContain('\x1b');
});

test("a replay's seed is read letter for letter", () => {
  const accented = recordReplay({ envId: 'PacMan-Small-v0', seed: 'cafe\u0301', actions: [3, 3, 3] });
  writeFileSync(join(folder, 'accent.json'), JSON.stringify(accented));
  expect(JSON.parse(run('watch', 'accent.json', '--json').stdout)).toMatchObject({ steps: 3 });
});

test('the replay shows the same game', () => {
  expect(run('watch', 'game.json').stdout).toBe(played.stdout);
});

test('the game is the one that eval plays', () => {
  run('eval', 'greedy', ...SMALL, '--episodes', '3', '--save', 'results.json');
  const { episodes } = JSON.parse(read('results.json').toString());
  expect(episodes[2]).toMatchObject(verifyReplay(replay));
  expect(run('watch', 'results.json').stderr).toContain('name the agent');
});

test('it writes a GIF with two frames a step, and reports as JSON', () => {
  const { stdout } = run('watch', 'game.json', '--gif', 'game.gif', '--tile-size', '8', '--json');
  const gif = new GifReader(read('game.gif'));
  expect(JSON.parse(stdout)).toMatchObject({ envId: 'PacMan-Small-v0', ...verifyReplay(replay) });
  expect([gif.width, gif.numFrames()]).toEqual([19 * 8, 2 * replay.actions.length + 1]);
});

test.each([
  ['lefty.mjs', 'export default'],
  ['lefty.cjs', 'module.exports ='],
])('the agent that %s exports is watched and evaluated', (file, exporting) => {
  writeFileSync(
    join(folder, file),
    `${exporting} { name: 'lefty', envId: 'PacMan-Small-v0', act: () => 3 };`,
  );
  run('watch', file, '--gif', `${file}.gifs/game.gif`, '--save-replay', `${file}.replays/game.json`);
  const saved = JSON.parse(read(`${file}.replays/game.json`).toString());
  expect(saved).toMatchObject({ envId: 'PacMan-Small-v0', actions: expect.stringMatching(/^3+$/) });
  expect(new GifReader(read(`${file}.gifs/game.gif`)).numFrames()).toBe(2 * saved.actions.length + 1);
  const { agents } = JSON.parse(run('eval', file, '--episodes', '1', '--json').stdout);
  expect(agents).toMatchObject([{ name: 'lefty', score: { mean: verifyReplay(saved).score } }]);
});

test("an error in an agent's file points into that file", () => {
  writeFileSync(join(folder, 'broken.mjs'), '\nmissing();');
  expect(run('watch', 'broken.mjs')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('broken.mjs:2'),
  });
});

test('it plays the replay of a parallel game that is not over', () => {
  const game = makeParallel('PacMan-Duel-v0');
  game.reset({ seed: 1000 });
  game.step({ pacman: 2, ghost_0: 3 });
  writeFileSync(join(folder, 'duel.json'), JSON.stringify(game.replay()));
  expect(run('watch', 'duel.json').stdout).toContain('unfinished after 1 step\n');
});

test('on a terminal it animates until q, and then gives the screen back', async () => {
  // Pipes stand in for the terminal, since Node cannot open one.
  const asTerminal = `data:text/javascript,
    Object.assign(process.stdout, { isTTY: true, columns: 40, rows: 12, hasColors: () => false });
    Object.assign(process.stdin, { isTTY: true, setRawMode: () => process.stdin });`;
  const child = spawn(process.execPath, ['--import', asTerminal, MAIN, 'watch', 'greedy', '--speed', '5']);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    if (output.split('\x1b[H').length > 3 && child.stdin.writable) child.stdin.end('q');
  });
  expect(await once(child, 'close')).toEqual([0, null]);
  const [during, after] = output.split('\x1b[?25h\x1b[?1049l');
  expect(during.split('\x1b[H')[1].split('\n')).toHaveLength(12);
  expect(after).toMatch(/stopped after \d+ steps\n$/);
});

describe('mistakes', () => {
  const edited = {
    ...replay,
    actions: replay.actions.replace(/^./, (action: string) => (action === '2' ? '3' : '2')),
  };
  writeFileSync(join(folder, 'edited.json'), JSON.stringify(edited));
  writeFileSync(join(folder, 'cut.json'), JSON.stringify(replay).slice(0, 90));
  writeFileSync(join(folder, 'named.mjs'), 'export const agent = {};');

  test.each([
    [['named.mjs'], 'must have an agent as its default export'],
    [['gredy'], 'Did you mean "greedy"?'],
    [['edited.json', '--gif', 'never.gif'], 'diverged at step 1 '],
    [['cut.json'], 'not valid JSON'],
    [['game.json', '--seed', '1'], 'A replay fixes its game'],
    [['game.json', '--gif', 'game.json'], 'would replace'],
    [['greedy', '--gif', 'never.gif', '--speed', '60'], '--speed'],
    [['greedy', '--speed', '0'], 'above 0'],
  ])('%j is refused in one line', (args, message) => {
    const { status, stderr } = run('watch', ...args);
    expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
    expect([status, existsSync(join(folder, 'never.gif'))]).toEqual([1, false]);
  });
});
