// Runs each page's `pacman-gym` commands in order, on small budgets and on ports of the system's choice.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { PAGES, blocksOf, makeProject } from './pages.js';

const path = useTemporaryFolder();
const MAIN = resolve('dist/cli/main.js');

const commandsOf = (page: string): string[] =>
  blocksOf(page, 'sh')
    .flatMap((block) => block.replaceAll('\\\n', ' ').split('\n'))
    .flatMap((line) => /^(?:npx --no-install )?pacman-gym (.*?)(?: +#.*)?$/.exec(line)?.[1] ?? []);

function scaledDown(command: string): string {
  const rest = command
    .replace('~/Downloads', 'runs/mine')
    .replace('--backend native', '--backend wasm')
    .replace(/tcp:\/\/.*?:5555/, 'tcp://127.0.0.1:0');
  const unbudgeted = rest.replace(/ --(steps|seconds|episodes) \S+/, '');
  const name = command.replace(/^--import \S+ /, '');
  if (name.startsWith('train')) return `${unbudgeted} --steps 1`;
  if (name.startsWith('eval')) return `${unbudgeted} --episodes 1`;
  if (/^benchmark run (?!.*--agent)/.test(name)) return `${unbudgeted} --steps 8192`;
  return command.startsWith('play') ? `${rest} --port 0` : rest;
}

/** A server is stopped once it has printed its address. */
async function run(command: string, cwd: string) {
  const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
  const child = spawn(process.execPath, [MAIN, ...words], { cwd });
  const [stderr, exit] = [text(child.stderr), once(child, 'exit')];
  let hasServed = false;
  child.stdout.on('data', (data) => {
    if (/^(serve|play)/.test(command) && /:\/\//.test(data)) hasServed = child.kill();
  });
  const [status] = await exit;
  return status === 0 || hasServed ? 'ran' : await stderr;
}

beforeAll(() => run('train --steps 1 --backend wasm --out run', path()));

test.each(PAGES.filter((page) => commandsOf(page).length > 0))('the commands of %s run', async (page) => {
  const folder = makeProject(path(page));
  const commands = commandsOf(page);
  // A JavaScript block whose first line is a file's name is a module for the reader to save.
  for (const block of blocksOf(page, 'js')) {
    const file = /^\/\/ (\w+\.m?js)\n/.exec(block)?.[1];
    if (file) writeFileSync(join(folder, file), block);
  }
  // Most pages take it that the reader has trained an agent already.
  if (!commands.some((command) => command.includes('--out runs/mine')))
    cpSync(path('run'), join(folder, 'runs/mine'), { recursive: true });
  for (const command of commands)
    expect([command, await run(scaledDown(command), folder)]).toEqual([command, 'ran']);
});
