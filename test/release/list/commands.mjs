// Prints each command with its arguments and flags, and the keys that a real run of it gives with --json.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const TINY = ['--env', 'PacMan-Tiny-v0'];
const RESULT_FILE = resolve('test/release/fixtures/0.2.0/benchmark.json');
const ARGUMENTS = {
  'benchmark list': [],
  'benchmark run': ['memory-v0', '--agent', 'random'],
  'benchmark verify': [RESULT_FILE],
  'benchmark table': [RESULT_FILE],
  envs: [],
  eval: ['random', 'greedy', ...TINY, '--episodes', '2'],
  keys: ['mine'],
  maze: ['tiny'],
  play: ['--port', '0'],
  serve: ['--bind', 'tcp://127.0.0.1:*'],
  solve: ['random', ...TINY, '--num-ghosts', '0'],
  train: ['--algo', 'q', ...TINY, '--episodes', '1'],
  watch: ['random', ...TINY],
};
const SERVERS = ['play', 'serve'];

/** What is in these depends on the game or the algorithm. */
const OPEN_ENDED = ['defaults', 'options', 'deathsByGhost', 'losses'];

const cwd = mkdtempSync(join(tmpdir(), 'pacman-gym-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));

async function jsonOf(name) {
  const args = [resolve('dist/cli/main.js'), ...name.split(' '), ...ARGUMENTS[name], '--json'];
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  let text = '';
  for await (const chunk of child.stdout) {
    text += chunk;
    if (SERVERS.includes(name) && text.endsWith('\n')) child.kill();
  }
  await closed;
  return JSON.parse(text);
}

function keysOf(value, path = '') {
  if (Array.isArray(value)) return value.length > 0 ? keysOf(value[0], `${path}[]`) : [`${path}[]`];
  if (typeof value !== 'object' || value === null || OPEN_ENDED.some((key) => path.endsWith(`.${key}`)))
    return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, part]) => keysOf(part, `${path}.${key}`));
}

function describeFlag({ flags, argChoices, defaultValue, description }) {
  const standard = defaultValue ?? /\(default: (.*)\)/.exec(description)?.[1];
  return `  ${flags}${argChoices ? ` {${argChoices.join(', ')}}` : ''}${standard === undefined ? '' : ` = ${standard}`}`;
}

const describeArgument = (argument) => {
  const name = argument.name() + (argument.variadic ? '...' : '');
  return argument.required ? `<${name}>` : `[${name}]`;
};

const isGameFlag = ({ helpGroupHeading }) => helpGroupHeading === 'Game options:';

const commands = new Map();
for (const file of readdirSync('cli/commands').sort()) {
  const { command } = await import(`../../../dist/cli/commands/${file.replace(/ts$/, 'js')}`);
  if (command.commands.length === 0) commands.set(command.name(), command);
  for (const subcommand of command.commands)
    commands.set(`${command.name()} ${subcommand.name()}`, subcommand);
}

const gameFlags = new Set();
for (const [name, command] of commands) {
  const shared = command.options.filter(isGameFlag);
  for (const flag of shared) gameFlags.add(describeFlag(flag));
  const usage = [name, ...command.registeredArguments.map(describeArgument)];
  const lines = [
    `pacman-gym ${usage.join(' ')}${shared.length > 0 ? ' [game options]' : ''}`,
    ...command.options.filter((flag) => !isGameFlag(flag)).map(describeFlag),
    ...keysOf(await jsonOf(name)).map((key) => `    ${key}`),
  ];
  console.log(`${lines.join('\n')}\n`);
}
console.log(['Game options', ...gameFlags].join('\n'));
