import { readFileSync } from 'node:fs';
import { recordReplay } from '../../env/index.js';
import { usePlayground, type User } from './playground-page.js';

const open = usePlayground();
const DESKTOP = { viewport: { width: 1100, height: 700 } };
const AGENT = readFileSync('agents/shipped/dqn-small.json', 'utf8');
const MAZE = '%%%%%%\n%P...%\n%....%\n%%%%%%\n';

const rowOf = (user: User, name: string) => user.page.getByRole('listitem', { name, exact: true });

async function openMaze(user: User, name = 'room') {
  await user.drop(`${name}.lay`, MAZE);
  await user.sees(`In Your work as "${name}"`);
}

async function pressIn(user: User, name: string, button: string) {
  await rowOf(user, name).getByRole('button', { name: button }).click();
  await user.settle();
}

async function downloadOf(user: User, name: string) {
  const [file] = await Promise.all([user.page.waitForEvent('download'), pressIn(user, name, 'Download')]);
  return [file.suggestedFilename(), readFileSync(await file.path(), 'utf8')];
}

test('a drawing outlasts a reload with its undo and redo, and nothing replaces it for good', async () => {
  const user = await open(DESKTOP);
  await openMaze(user);
  await user.press('ArrowRight', 'Space', 'ArrowLeft', 'Space', 'Control+z');
  await user.stored();
  await user.reload();
  expect(await user.figure('Dots')).toBe('6');
  await user.press('Control+Shift+z');
  await user.sees('There is no Pac-Man');
  await user.stored();
  await user.reload();
  await user.press('Control+z', 'Control+z', 'Control+y');
  const drawn = await user.download('Save');
  expect(drawn).toBe(MAZE.replace('P.', 'P%'));

  for (const starter of ['classic', 'An empty room']) await user.label('Start from').selectOption(starter);
  await openMaze(user, 'other');
  await user.click('Undo', 'Undo', 'Undo');
  expect(await user.download('Save')).toBe(drawn);
  expect(await user.stored()).toEqual(['Your maze', 'other', 'room']);
  expect(await downloadOf(await user.openTab('#/library'), 'room')).toEqual(['room.lay', drawn]);
});

test('an agent is renamed, downloaded, deleted and brought back, and another tab follows', async () => {
  const user = await open(DESKTOP);
  await user.drop('mine.json', AGENT);
  await user.episodeLength();
  const tab = await user.openTab('#/library');
  await rowOf(tab, 'mine').getByLabel('Name').fill('<b>best');
  await tab.press('Enter');
  await tab.stored();
  await user.reload();
  expect(await user.chosen('Agent')).toBe('<b>best');
  expect((await downloadOf(tab, '<b>best'))[1]).toBe(AGENT);

  const third = await user.openTab('#/library');
  await pressIn(tab, '<b>best', 'Delete');
  await rowOf(third, '<b>best').waitFor({ state: 'hidden' });
  expect(await tab.stored()).toEqual([]);
  await tab.press('Enter');
  await rowOf(third, '<b>best').waitFor();
});

test.each([
  ['hear each other', ''],
  ['write before they hear each other', 'BroadcastChannel.prototype.postMessage = () => {}'],
])('two tabs that change one drawing, and %s, keep both versions', async (_, before) => {
  const user = await open({ ...DESKTOP, before });
  await openMaze(user);
  await user.stored();
  const tab = await user.openTab('#/mazes');
  await user.press('ArrowRight', 'Space');
  await user.stored();
  await tab.press('ArrowDown', 'Space', 'ArrowRight', 'Space');
  expect(await tab.stored()).toEqual(['room', 'room (2)']);
  const list = await user.openTab('#/library');
  const files = [await downloadOf(list, 'room'), await downloadOf(list, 'room (2)')];
  expect(files.map(([, text]) => text).sort()).toEqual([
    MAZE.replace('P.', 'P%'),
    MAZE.replace('%....', '%%%..'),
  ]);
});

test('the last 20 replays are kept, and so is any that was renamed', async () => {
  const user = await open({ frozen: true });
  const replay = JSON.stringify(recordReplay({ envId: 'PacMan-Tiny-v0', seed: 0, actions: [2] }));
  const add = async (name: string) => {
    await user.drop(`${name}.json`, replay);
    await user.sees(`${name} (Tiny)`);
    await user.wait(1);
  };
  await add('first');
  const tab = await user.openTab('#/library');
  await rowOf(tab, 'first').getByLabel('Name').fill('dear');
  await tab.press('Enter');
  await tab.stored();
  const names = Array.from({ length: 21 }, (_, index) => `game ${10 + index}`);
  for (const name of names) await add(name);
  expect(await user.stored()).toEqual(['dear', ...names.slice(1)]);
});

test('with storage off, the page says so at once, keeps work for the visit, and asks before it is closed', async () => {
  const before = `Object.defineProperty(window, 'indexedDB', { get() { throw new DOMException('No', 'SecurityError'); } })`;
  const user = await open({ ...DESKTOP, before });
  await user.sees('does not let the page keep your work');
  await openMaze(user);
  await user.page.getByRole('button', { name: 'Your work' }).click();
  await user.sees('Not kept');
  expect(await downloadOf(user, 'room')).toEqual(['room.lay', MAZE]);
  const [dialog] = await Promise.all([
    user.page.waitForEvent('dialog'),
    user.page.close({ runBeforeUnload: true }),
  ]);
  expect(dialog.type()).toBe('beforeunload');
  await dialog.accept();
});

test('with storage full, older work stays, and the new is stored once there is room', async () => {
  const user = await open({ ...DESKTOP, quota: 100_000 });
  await openMaze(user);
  await user.drop('big.json', readFileSync('agents/shipped/local-procedural.json'));
  await user.sees("This browser's storage is full");
  await user.page.getByRole('button', { name: 'Your work' }).click();
  expect(await rowOf(user, 'big').textContent()).toContain('Not kept');
  expect(await user.stored()).toEqual(['room']);

  await user.setQuota(user.page.url(), 10_000_000);
  await pressIn(user, 'room', 'Delete');
  await user.page.locator('.banner').waitFor({ state: 'hidden' });
  expect(await user.stored()).toEqual(['big']);
});

// The sample is frozen: mend the reader, never the sample.
test('work that release 0.2.0 stored opens whole', async () => {
  const user = await open({
    ...DESKTOP,
    link: '#/library',
    storage: 'test/release/fixtures/0.2.0/library.json.gz',
  });
  const show = async (name: string, button: string) => {
    await user.visit('#/library');
    await pressIn(user, name, button);
  };
  await show('room', 'Edit');
  await user.click('Undo');
  expect(await user.download('Save')).toBe(MAZE);

  await show('Small · Level 1', 'Continue');
  expect([await user.heading(), await user.figure('Score')]).toEqual(['Paused', '40']);

  await show('trained', 'Curves');
  expect(await user.figure('Steps')).toBe('8.19K');
  await user.click('Resume');
  await user.page.locator('dd[aria-label="Steps"]').filter({ hasNotText: '8.19K' }).waitFor();
  await user.click('Stop training');
  expect(JSON.parse(await user.download('Download agent')).training.steps).toBeGreaterThan(8192);
});

test('an item of a newer version is left as it is', async () => {
  const user = await open({ link: '#/library' });
  await user.page.evaluate(() => {
    const opening = indexedDB.open('pacman-gym');
    const item = { version: 2, kind: 'drawing', name: 'future' };
    opening.onsuccess = () =>
      opening.result.transaction('library', 'readwrite').objectStore('library').put(item, 'x');
  });
  await user.stored();
  await user.reload();
  await user.sees('newer pacman-gym are left as they are: 1');
  await openMaze(user);
  expect(await user.stored()).toEqual(['future', 'room']);
});
