#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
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
  .version(version)
  .option(
    '--import <file>',
    'first run a module that registers ids, observations or ghost minds (repeatable)',
  );

// The modules run before a command is loaded, so that it knows of all that they register.
const { tokens } = parseArgs({ options: { import: { type: 'string' } }, strict: false, tokens: true });
const imports = tokens.flatMap((token) =>
  token.kind === 'option' && token.name === 'import' ? (token.value ?? []) : [],
);
for (const file of imports) {
  const { importParts } = await import('../env/threads/own-parts.js');
  await importParts(file).catch(exitOnMistake);
}

// Loading only the command that was asked for keeps start-up short.
const asked = tokens.find((token) => token.kind === 'positional')?.value ?? '';
for (const name of names.includes(asked) ? [asked] : names) {
  const { command } = (await import(new URL(`${name}.js`, COMMANDS).href)) as { command: Command };
  program.addCommand(command);
}
await program.parseAsync().catch(exitOnMistake);
