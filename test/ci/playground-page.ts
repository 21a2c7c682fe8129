// A real Chromium on the page that `pacman-gym play` serves. Any console error or outside request fails the test.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';

const QUIET = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map(
  (name) => `--disable-${name}`,
);

export const cli = (...args: string[]) =>
  execFileSync(process.execPath, ['dist/cli/main.js', ...args], { encoding: 'utf8', stdio: 'pipe' });

interface Opening extends BrowserContextOptions {
  /** Time then passes only in `wait`, so a game goes the same way on any machine. */
  frozen?: boolean;
  /** Runs in the page before its own scripts. */
  before?: string;
  /** A link to open, whole or from its "#" on. */
  link?: string;
  /** How many bytes the page may store. */
  quota?: number;
  /** A gzipped `storageState` of Playwright's, as the page's storage. */
  storage?: string;
}

function storageAt(url: string, file: string) {
  const [stored] = JSON.parse(gunzipSync(readFileSync(file)).toString()).origins;
  return { cookies: [], origins: [{ ...stored, origin: new URL(url).origin }] };
}

/** `flags` come before the command. */
export function usePlayground(...flags: string[]) {
  const problems: string[] = [];
  let server, url: string, browser: Browser;

  beforeAll(async () => {
    server = spawn(process.execPath, ['dist/cli/main.js', ...flags, 'play', '--port', '0', '--json'], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    ({ url } = JSON.parse(String(await once(server.stdout, 'data'))));
    // The shell has no window to build, so it opens a page for a third of the CPU.
    const executablePath = execFileSync('which', ['chromium-headless-shell'], { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath, args: QUIET });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(problems.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    server?.kill();
    await browser?.close();
  });

  return async ({ frozen, before, link = '', quota, storage, ...options }: Opening = {}) => {
    const context = await browser.newContext({
      viewport: { width: 800, height: 520 },
      reducedMotion: 'reduce',
      storageState: storage && storageAt(url, storage),
      ...options,
    });
    context.setDefaultTimeout(60_000);
    context.on('weberror', (error) => problems.push(String(error.error().stack)));
    context.on(
      'console',
      (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()),
    );
    context.on(
      'request',
      (request) => request.url().includes(url) || problems.push(`fetched ${request.url()}`),
    );
    if (before) await context.addInitScript(before);
    if (frozen) {
      await context.clock.install({ time: 0 });
      await context.clock.pauseAt(3_600_000);
    }
    const user = new User(await context.newPage());
    if (quota) await user.setQuota(url, quota);
    return user.visit(new URL(link, url).href);
  };
}

export class User {
  constructor(readonly page: Page) {}

  button = (name: string) => this.page.locator('main').getByRole('button', { name, exact: true }).last();
  label = (name: string) => this.page.getByLabel(name, { exact: true });
  figure = (name: string) => this.page.locator(`dd[aria-label="${name}"]`).textContent();
  focused = () => this.page.locator(':focus').textContent();
  heading = () => this.page.locator('h1').textContent();
  sees = (text: string | RegExp) => this.page.getByText(text).first().waitFor();
  wait = (milliseconds: number) => this.page.clock.runFor(milliseconds);
  picture = () =>
    this.page.locator('.board canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  texts = (selector: string) => this.page.locator(selector).allTextContents();
  chosen = (name: string) => this.label(name).locator(':checked').textContent();
  /** Waits for the screen that is opening. */
  settle = () => this.page.locator('main:not([aria-busy]) > *').waitFor();
  reload = () => this.page.reload().then(this.settle);
  back = () => this.page.goBack().then(this.settle);
  forward = () => this.page.goForward().then(this.settle);

  async visit(link: string) {
    await this.page.goto(new URL(link, this.page.url()).href);
    await this.settle();
    return this;
  }

  async setQuota(url: string, quotaSize: number) {
    const session = await this.page.context().newCDPSession(this.page);
    await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(url).origin, quotaSize });
  }

  /** Another tab of the same browser. */
  async openTab(link: string) {
    return new User(await this.page.context().newPage()).visit(new URL(link, this.page.url()).href);
  }

  async copyLink(name = 'Copy link') {
    await this.page.getByRole('button', { name }).click();
    const link = await this.label('Link').inputValue();
    await this.page.getByRole('button', { name: 'Dismiss' }).click();
    return link;
  }

  /** The names in IndexedDB. A read waits for the writes before it, and a second for those that they led to. */
  stored = () =>
    this.page.evaluate(async () => {
      const done = (request) =>
        new Promise<never>((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database: IDBDatabase = await done(indexedDB.open('pacman-gym'));
      const read = () => done(database.transaction('library').objectStore('library').getAll());
      const items: { name: string }[] = await read().then(read);
      return items.map(({ name }) => name).sort();
    });

  async click(...names: string[]) {
    for (const name of names) await this.button(name).click().then(this.settle);
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key).then(this.settle);
  }

  /** Picks each menu item with the arrows and Enter. */
  async choose(...labels: string[]) {
    for (const label of labels) {
      await this.button(label).waitFor();
      const items = await this.page.locator('.menu button').allTextContents();
      const distance = items.indexOf(label) - items.indexOf(await this.focused());
      await this.press(...Array(Math.abs(distance)).fill(distance < 0 ? 'ArrowUp' : 'ArrowDown'), 'Enter');
    }
  }

  async drop(name: string, content: string | Uint8Array) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
        return transfer;
      },
      [name, Buffer.from(content).toString('base64')],
    );
    await this.page.dispatchEvent('body', 'drop', { dataTransfer });
  }

  async download(button: string) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.click(button)]);
    return readFileSync(await download.path(), 'utf8');
  }

  /** Ends the game with Esc. */
  async replay() {
    await this.press('Escape');
    return JSON.parse(await this.download('Download replay'));
  }

  /** Waits until the whole episode is made, and gives its length. */
  async episodeLength() {
    const counter = this.page.locator('.counter').filter({ hasText: /\d$/ });
    return Number((await counter.textContent()).split('/')[1]);
  }

  /** Starts a run, and waits for its first checkpoint. */
  async startTraining() {
    await this.click('Start training');
    await this.page.locator('dd[aria-label="Steps"]').filter({ hasText: /K/ }).waitFor();
  }

  async trainBriefly() {
    await this.startTraining();
    await this.click('Stop training');
    await this.stored();
  }

  async scrubTo(step: number) {
    await this.label('Step').fill(String(step));
    await this.sees(new RegExp(`^${step} / `));
  }
}
