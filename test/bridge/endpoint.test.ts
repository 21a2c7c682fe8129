import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { checkExposure, parseEndpoint } from '../../bridge/endpoint.js';
import { Client, startServer } from './client.js';

// These only read the text, and open no socket.
describe('which endpoints need keys', () => {
  test.each([
    'tcp://127.0.0.1:5555',
    'tcp://127.8.8.8:*',
    'tcp://localhost:1',
    'tcp://[::1]:*',
    'ipc://games',
  ])('%s is local', (text) => expect(() => checkExposure(parseEndpoint(text), false)).not.toThrow());

  test.each(['tcp://*:1', 'tcp://0.0.0.0:*', 'tcp://[::]:1', 'tcp://eth0:1', 'tcp://127.0.0.1.example:1'])(
    '%s needs keys',
    (text) => {
      expect(() => checkExposure(parseEndpoint(text), false)).toThrow(/pacman-gym keys server/);
      expect(() => checkExposure(parseEndpoint(text), true)).not.toThrow();
    },
  );

  test.each([
    '5555',
    'ws://127.0.0.1:1',
    'tcp://127.0.0.1',
    'tcp://127.0.0.1:70000',
    'ipc://@open',
    'ipc://*',
  ])('%s is refused', (text) => expect(() => parseEndpoint(text)).toThrow(/tcp:\/\/HOST:PORT/));

  test('a path that no socket can have is refused', () => {
    expect(() => parseEndpoint(`ipc://${'x'.repeat(200)}`)).toThrow(/too long/);
  });
});

test('a port in use is reported, and its server carries on', async () => {
  const { address } = await startServer({ bind: 'tcp://127.0.0.1:*' });
  await expect(startServer({ bind: address })).rejects.toThrow(/already in use.*free port/);
  expect((await new Client(address).usage()).sessions).toBe(0);
});

// Windows has no ipc transport.
if (process.platform !== 'win32') {
  describe('ipc', () => {
    let path: string;
    beforeEach(() => void (path = join(mkdtempSync(join(tmpdir(), 'ipc-')), 'socket')));
    afterEach(() => rmSync(dirname(path), { recursive: true }));

    test('the default is a folder that only this user can enter, and closing removes it', async () => {
      const server = await startServer();
      const folder = dirname(server.address.replace('ipc://', ''));
      expect(statSync(folder).mode & 0o777).toBe(0o700);
      await server.close();
      expect(existsSync(folder)).toBe(false);
    });

    test('a named socket is private, and closing removes it', async () => {
      const server = await startServer({ bind: `ipc://${path}` });
      expect(statSync(path).mode & 0o777).toBe(0o600);
      await server.close();
      expect(readdirSync(dirname(path))).toEqual([]);
    });

    test('a file is never replaced, nor removed on closing', async () => {
      const server = await startServer({ bind: `ipc://${path}` });
      rmSync(path);
      writeFileSync(path, 'precious');
      await server.close();
      await expect(startServer({ bind: `ipc://${path}` })).rejects.toThrow(/left as it is/);
      expect(readFileSync(path, 'utf8')).toBe('precious');
    });

    test('a live socket is never replaced', async () => {
      const { address } = await startServer({ bind: `ipc://${path}`, limits: { games: 7 } });
      await expect(startServer({ bind: address })).rejects.toThrow(/already listening/);
      expect((await new Client(address).call({ op: 'hello' })).limits.games).toBe(7);
    });

    test("a dead server's socket is taken over", async () => {
      const die = 'net.createServer().listen(process.argv[1], () => process.kill(process.pid, "SIGKILL"))';
      spawnSync(process.execPath, ['-e', die, path]);
      expect(statSync(path).isSocket()).toBe(true);
      const { address } = await startServer({ bind: `ipc://${path}` });
      expect((await new Client(address).usage()).sessions).toBe(0);
    });
  });
}
