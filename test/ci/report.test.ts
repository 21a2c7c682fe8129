import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { builtInAgent } from '../../agents/built-in.js';
import { evaluate } from '../../agents/evaluate.js';
import { saveResults } from '../../agents/results-file.js';
import { replayScenes } from '../../env/api/replay.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const NAME = `</title></script><img src=x onerror="document.title='hit'"> & "co"`;
const path = useTemporaryFolder();
const problems: string[] = [];
let browser: Browser;
let page: Page;
let results;

beforeAll(async () => {
  results = { ...(await evaluate(builtInAgent('greedy'), 'PacMan-Small-v0', { episodes: 30 })), name: NAME };
  await saveResults(results, path('saved.json'));
  execFileSync(
    process.execPath,
    ['dist/cli/main.js', 'eval', path('saved.json'), 'random', '--report', path('r.html')],
    {
      stdio: 'pipe',
    },
  );

  browser = await chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  });
  page = await browser.newPage();
  const url = pathToFileURL(path('r.html')).href;
  page.on('request', (request) => request.url() !== url && problems.push(`fetched ${request.url()}`));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(url);
});

afterEach(() => expect(problems.splice(0)).toEqual([]));
afterAll(() => browser?.close());

test("a name from a user's file stays text", async () => {
  expect(await page.title()).toBe(`${NAME}, random on PacMan-Small-v0`);
  expect(await page.locator('section h2').first().textContent()).toBe(NAME);
  expect(await page.locator('img').count()).toBe(0);
});

test('the slider shows any moment of the best game, forwards and backwards', async () => {
  const scenes = [...replayScenes(results.best)];
  const game = page.locator('[data-frames]').first();
  for (const step of [scenes.length - 1, 20, 0]) {
    const { score, lives, cells, pacman } = scenes[step];
    await game.locator('input').fill(String(step));
    expect(await game.locator('output').textContent()).toBe(`step ${step}, score ${score}, lives ${lives}`);
    expect(await game.locator('.food:visible').count()).toBe(
      cells.filter((cell) => cell === 2 || cell === 3).length,
    );
    expect(await game.locator('.pacman').getAttribute('transform')).toContain(
      `translate(${pacman.x} ${pacman.y})`,
    );
  }
});

test('a game plays to its end, and stops', async () => {
  const game = page.locator('[data-frames]').nth(1);
  const steps = results.worst.actions.length;
  await game.locator('input').fill(String(steps - 10));
  await game.getByRole('button', { name: 'Play' }).click();
  await game.getByText(`step ${steps}, score ${results.score.min}`).waitFor();
  await game.getByRole('button', { name: 'Play' }).waitFor();
  expect(await game.locator('input').inputValue()).toBe(String(steps));
});

test('it fits a phone', async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
});
