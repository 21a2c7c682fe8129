// The committed results play as recorded only while the tasks' games stay the same, so this also freezes the tasks.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const FOLDER = 'bench/benchmark/baselines';
const FILES = readdirSync(FOLDER).map((name) => join(FOLDER, name));
const path = useTemporaryFolder();

const benchmark = (...args: string[]) =>
  execFileSync(process.execPath, ['dist/cli/main.js', 'benchmark', ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
  });

const name = `</title><img src=x onerror="document.title='hit'"> & "co"`;
let markdown: string;

// `table` verifies each file, and fails if one does not play as recorded.
beforeAll(() => {
  const renamed = { ...JSON.parse(readFileSync(join(FOLDER, 'random.json'), 'utf8')), name };
  writeFileSync(path('renamed.json'), JSON.stringify(renamed));
  markdown = benchmark('table', ...FILES, path('renamed.json'), '--report', path('table.html'));
});

function scoreOf(entrant: string, task: string) {
  const rows = markdown.split('\n').map((line) => line.split('|').map((cell) => cell.trim()));
  return parseFloat(rows.find((row) => row[1] === entrant)[rows[0].indexOf(task)]);
}

test('on each task random play scores about 0, and our PPO what the list says, from 5 to 70', () => {
  const { tasks } = JSON.parse(benchmark('list', '--json'));
  expect(tasks).toHaveLength(5);
  for (const { name, baseline } of tasks) {
    expect(Math.abs(scoreOf('random', name))).toBeLessThan(1);
    expect(scoreOf('ppo', name)).toBe(baseline);
    expect(baseline).toBeGreaterThan(5);
    expect(baseline).toBeLessThan(70);
  }
});

test('the docs have their table, and the page draws them with a name as text', async () => {
  const lines = markdown.split('\n').filter((line) => line && !line.includes('onerror'));
  expect(readFileSync('docs/benchmark.md', 'utf8').split('\n')).toEqual(expect.arrayContaining(lines));

  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 400, height: 800 } });
    const url = pathToFileURL(path('table.html')).href;
    const problems: string[] = [];
    page.on('request', (request) => request.url() !== url && problems.push(`fetched ${request.url()}`));
    page.on('console', (message) => problems.push(message.text()));
    await page.goto(url);
    expect(await page.locator('.legend b').allTextContents()).toContain(name);
    expect(await page.locator('figure').count()).toBe(6);
    const lastFigure = page.locator('figure').last();
    expect(await lastFigure.locator('g title').allTextContents()).toEqual(
      expect.arrayContaining(['ppo', 'search', name]),
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});
