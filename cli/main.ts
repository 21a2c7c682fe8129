#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { exitOnMistake } from './output.js';

/** Each file in commands/ is one command, and exports it as `command`. */
const COMMANDS = new URL('commands/', import.meta.url);

const names = readdirSync(COMMANDS)
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.slice(0, -'.js'.length));
const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
const program = new Command('pacman-gym')
  .description('Train, evaluate and watch Pac-Man agents, or serve games to Python.')
  .version(version);

// Loading only the command that was asked for keeps start-up short.
const [asked] = process.argv.slice(2);
for (const name of names.includes(asked) ? [asked] : names) {
  const { command } = (await import(new URL(`${name}.js`, COMMANDS).href)) as { command: Command };
  program.addCommand(command);
}
await program.parseAsync().catch(exitOnMistake);
