import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '../bridge/client.js';

const CLI = join(__dirname, '../../dist/cli/main.js');
const POSIX = process.platform !== 'win32';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'serve-'))));
afterEach(() => rmSync(folder, { recursive: true }));

const cli = (...args: string[]) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: 'utf8', timeout: 60_000 });

test.each(['SIGTERM', 'SIGINT'] as const)('serve stops cleanly on %s while it is busy', async (signal) => {
  const server = spawn(process.execPath, [CLI, 'serve'], { env: { ...process.env, TMPDIR: folder } });
  const exit = once(server, 'exit');
  try {
    const [line] = await once(server.stdout, 'data');
    const client = new Client(/^Listening on (.+)/.exec(String(line))![1]);
    const session = await client.start({ op: 'makeVec', count: 1024 });
    for (let i = 0; i < 100; i++) await client.send({ op: 'step', session }, Buffer.alloc(1024));
  } finally {
    server.kill(signal);
  }
  // Windows has no signals, and ends the process outright.
  expect(await exit).toEqual(POSIX ? [0, null] : [null, signal]);
  expect(readdirSync(folder)).toEqual([]);
});

test('keys writes a private pair and a public file, and never replaces them', () => {
  const { publicKey } = JSON.parse(cli('keys', 'me', '--json').stdout);
  const pair = readFileSync(join(folder, 'me.key'), 'utf8');
  expect(JSON.parse(pair)).toEqual({ version: 1, publicKey, secretKey: expect.stringMatching(/^.{40}$/) });
  expect(JSON.parse(readFileSync(join(folder, 'me.pub'), 'utf8'))).toEqual({ version: 1, publicKey });
  if (POSIX) expect(statSync(join(folder, 'me.key')).mode & 0o777).toBe(0o600);

  expect(cli('keys', 'me')).toMatchObject({ status: 1, stderr: expect.stringContaining('me.key exists') });
  expect(readFileSync(join(folder, 'me.key'), 'utf8')).toBe(pair);
});

test('keys that cannot be written are named, and leave no half of a pair', () => {
  const limited = ['-c', 'ulimit -f 0; exec "$@"', '-', process.execPath, CLI, 'keys', 'me'];
  const full = spawnSync('bash', limited, { cwd: folder, encoding: 'utf8' });
  expect(full).toMatchObject({ status: 1, stderr: expect.stringContaining('Cannot write me.key') });
  expect(readdirSync(folder)).toEqual([]);

  const failSecond = `
    import fs from 'node:fs';
    const { renameSync } = fs;
    fs.renameSync = (from, to) => renameSync(from, to.endsWith('.pub') ? 'no/such/folder' : to);`;
  const args = ['--import', `data:text/javascript,${encodeURIComponent(failSecond)}`, CLI, 'keys', 'me'];
  const half = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  expect(half).toMatchObject({ status: 1, stderr: expect.stringContaining('Cannot write me.pub') });
  expect(readdirSync(folder)).toEqual([]);
});

test('a mistake in the flags of serve gets one line', () => {
  cli('keys', 'me');
  writeFileSync(join(folder, 'newer.pub'), '{ "version": 2 }');
  for (const [flags, message] of [
    ['--bind 5555', 'tcp://HOST:PORT'],
    ['--key me.key', 'go together'],
    ['--key me.pub --allow me.pub', 'only a public key'],
    ['--key me.key --allow newer.pub', 'Upgrade pacman-gym'],
    ['--key me.key --allow absent.pub', 'absent.pub'],
    ['--max-games lots', 'whole number'],
  ]) {
    const { status, stderr } = cli('serve', ...flags.split(' '));
    expect([status, ...stderr.trim().split('\n')]).toEqual([1, expect.stringContaining(message)]);
  }
});
