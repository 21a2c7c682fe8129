import { truncateSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { loadAgent } from '../../agents/load.js';
import { addEnvFlags, envFromFlags } from '../../cli/env-flags.js';
import { kindOfFileAt } from '../../cli/stored-file.js';
import { CATALOG } from '../../env/config/catalog.js';
import { COMMON_OPTIONS } from '../../env/config/options.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { refusal } from '../env/helpers.js';

const path = useTemporaryFolder();
const command = () => addEnvFlags(new Command().option('--episodes <n>'));
const read = (...args: string[]) => envFromFlags(command().parse(args, { from: 'user' }).opts());

test('every option has a flag', () => {
  const flags = command().options.map((option) => option.attributeName());
  expect(flags).toEqual(
    expect.arrayContaining(
      [COMMON_OPTIONS, ...CATALOG.names.map((id) => CATALOG.get(id).ownOptions ?? {})].flatMap(Object.keys),
    ),
  );
});

test("the id is left open without --env, and the command's own flags are left alone", () => {
  expect(read('--episodes', '3')).toEqual({ id: undefined, options: {} });
  expect(read('--env', 'PacMan-Kata-v0').id).toBe('PacMan-Kata-v0');
});

test.each([
  ['--frame-skip 4 --terminal-on-life-loss', { frameSkip: 4, terminalOnLifeLoss: true }],
  ['--sticky-actions .25 --max-steps 1e3', { stickyActions: 0.25, maxSteps: 1000 }],
  ['--rewards score --split test', { rewards: 'score', split: 'test' }],
  [
    '--pellets [[0,1],[2,2]]',
    {
      pellets: [
        [0, 1],
        [2, 2],
      ],
    },
  ],
  ['--ghost-minds random', { ghostMinds: 'random' }],
  ['--ghost-minds random,blinky', { ghostMinds: ['random', 'blinky'] }],
  ['--maze small', { maze: 'small' }],
  ['--maze small --maze tiny', { maze: ['small', 'tiny'] }],
  ['--rules {"lives":1} --set rules.levels=2', { rules: { lives: 1, levels: 2 } }],
  ['--set rewards.death=-10 --set numGhosts=1', { rewards: { death: -10 }, numGhosts: 1 }],
  ['--set observation.radius=3 --observation local', { observation: { type: 'local', radius: 3 } }],
])('%s', (line, options) => {
  expect(read(...line.split(' ')).options).toEqual(options);
});

test('a maze file is read, with its warnings on stderr', () => {
  const file = path('my maze.lay');
  writeFileSync(file, '%P.%.%');
  const stderr = jest.spyOn(console, 'error').mockImplementation(() => {});
  expect(read('--maze', file).options).toEqual({ maze: { text: '%P.%.%' } });
  expect(stderr.mock.calls).toEqual([
    [expect.stringMatching(/^warning: .*my maze.lay: A dot cannot be reached/)],
  ]);
  stderr.mockRestore();
});

test('a refusal says which of several maze files it is about', () => {
  writeFileSync(path('good.lay'), '%P.%');
  writeFileSync(path('bad.lay'), '%..%');
  expect(refusal(() => read('--maze', path('good.lay'), '--maze', path('bad.lay')))).toMatch(
    /bad\.lay: The maze has no Pac-Man/,
  );
});

test('--set maze.format names the format of a file, which is then read that way', () => {
  const file = path('mixed.txt');
  writeFileSync(file, '#P...@#');
  const stderr = jest.spyOn(console, 'error').mockImplementation(() => {});
  expect(read('--maze', file, '--set', 'maze.format=lay').options).toEqual({
    maze: { text: '#P...@#', format: 'lay' },
  });
  expect(stderr.mock.calls).toEqual([[expect.stringMatching(/Unknown mark "@"/)]]);
  stderr.mockRestore();
});

test.each([
  [['--rules', '{lives: 1}'], /rules is not valid JSON.*Check its quotes/],
  [['--maze', 'smal'], /no file or built-in maze "smal". Did you mean "small"/],
  [['--set', 'lives'], /key=value, such as rules.lives=1, not "lives"/],
  [['--set', '__proto__.x=1'], /key=value/],
])('%j is refused', (args, message) => {
  expect(refusal(() => read(...args))).toMatch(message);
});

test('too many mazes are refused before any is read', () => {
  const flags = Array.from({ length: 4097 }, () => '--maze=missing.lay');
  expect(refusal(() => read(...flags))).toMatch(/4097 mazes.*at most 4096/);
});

test('a file too large for a string is not read', () => {
  writeFileSync(path('huge'), '');
  truncateSync(path('huge'), 2 ** 32); // sparse, so it takes no room
  expect(refusal(() => read('--maze', path('huge')))).toMatch(/past the size limit/);
  expect(kindOfFileAt(path('huge'))).toBeUndefined();
  return expect(loadAgent(path('huge'))).rejects.toThrow(/Cannot read .*huge.*too large/);
});
