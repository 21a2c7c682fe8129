// The name pacman-gym is not ours on npm or PyPI, so a command that looks it up there would run a stranger's code.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const NAME = String.raw`pacman[-_]gym(?![\w/.-]*\.(?:whl|tgz)|/)`;
const FLAGS = String.raw`(?: +-[\w-]*)*`;
const FETCHES = new RegExp(
  [
    // `npx --no` fetches nothing either, but npm keeps for itself any flag that follows the name.
    `npx(?! --no-install ${NAME})${FLAGS}`,
    `(?:npm|pnpm|yarn|bun) (?:install|i|add|exec|x|dlx)${FLAGS}`,
    `(?:pip3?|pipx|uv) (?:install|download|run|add)${FLAGS}`,
    `(?:bunx|uvx)${FLAGS}`,
  ]
    .map((command) => String.raw`\b${command}\s+["']?${NAME}`)
    .join('|'),
  'g',
);

test.each([
  ['npx pacman-gym train', true],
  ['npx --no pacman-gym --import mine.js train', true],
  ['npm install -g pacman-gym', true],
  ['pip install "pacman-gym[sb3]"', true],
  ['npx --no-install pacman-gym train', false],
  ['npm install pacman-gym-0.1.0.tgz', false],
])('%s is refused: %s', (command, isRefused) => {
  expect(command.match(FETCHES) !== null).toBe(isRefused);
});

function textFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (/^(\.|(node_modules|dist|test)$)/.test(entry.name)) return [];
    const path = join(folder, entry.name);
    return entry.isDirectory() ? textFiles(path) : /\.(md|ts|mjs|py|sh|html)$/.test(path) ? [path] : [];
  });
}

test('no page, example or message has a command that fetches the name', () => {
  const files = textFiles('.');
  expect(files).toEqual(expect.arrayContaining(['README.md', join('cli', 'main.ts')]));
  const commandsIn = (file) => readFileSync(file, 'utf8').match(FETCHES) ?? [];
  expect(files.flatMap((file) => commandsIn(file).map((command) => `${file}: ${command}`))).toEqual([]);
});
