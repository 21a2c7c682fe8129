import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type PageServer, servePage } from '../../cli/page-server.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const CLI = join(__dirname, '../../dist/cli/main.js');
const path = useTemporaryFolder();
let server: PageServer;

beforeAll(async () => {
  mkdirSync(path('page', 'assets'), { recursive: true });
  mkdirSync(path('private'));
  writeFileSync(path('page', 'index.html'), 'home');
  writeFileSync(path('page', 'assets', 'a.wasm'), 'code');
  writeFileSync(path('private', 'notes.txt'), 'not for the page');
  symlinkSync(path('private'), path('page', 'link'), 'junction');
  server = await servePage(path('page'), 0);
});
afterAll(() => server.close());

/** Sends the path as it is written, where `fetch` would tidy it first. */
async function ask(path: string, method = 'GET', url = server.url) {
  const [response] = await once(request(url, { path, method }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('the page is served on loopback, with its types and a policy that keeps it there', async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const home = await ask('/?from=readme');
  expect(home).toMatchObject({ status: 200, body: 'home' });
  expect(home.headers['content-security-policy']).toContain("default-src 'self'");
  expect(await ask('/assets/a.wasm', 'HEAD')).toMatchObject({
    body: '',
    headers: { 'content-type': 'application/wasm' },
  });
});

test.each([
  '/../private/notes.txt',
  '/assets/../../private/notes.txt',
  '/%2e%2e/private/notes.txt',
  '/..%5cprivate%5cnotes.txt',
  '/link/notes.txt',
  '/assets',
  '/index.html%00',
  '/%',
])("%s is not one of the page's files", async (path) => {
  expect(await ask(path)).toMatchObject({ status: 404, body: 'Not found\n' });
});

test('it only hands files out', async () => {
  expect((await ask('/index.html', 'PUT')).status).toBe(405);
});

test('a page that is not built is refused, with the fix', async () => {
  await expect(servePage(path('private'), 0)).rejects.toThrow('npm run build');
});

test('play serves the built playground until it is stopped', async () => {
  const play = spawn(process.execPath, [CLI, 'play', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(play, 'exit');
  try {
    const [url] = /http\S+/.exec(String(await once(play.stdout, 'data')));
    expect((await ask('/', 'GET', url)).body).toContain('<title>pacman-gym</title>');
  } finally {
    play.kill('SIGINT');
  }
  // Windows has no signals, and ends the process outright.
  expect(await exit).toEqual(process.platform === 'win32' ? [null, 'SIGINT'] : [0, null]);
});

test('a port that is taken or impossible gets a short message', () => {
  const play = (port: string) =>
    spawnSync(process.execPath, [CLI, 'play', '--port', port], { encoding: 'utf8', timeout: 60_000 });
  const { port } = new URL(server.url);
  expect(play(port)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(`^error: Port ${port} is in use.*--port.*\n$`),
  });
  expect(play('70000')).toMatchObject({ status: 1, stderr: expect.stringContaining('0 to 65535') });
});
