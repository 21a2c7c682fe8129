import { readFileSync } from 'node:fs';
import { envIds, replayScenes, verifyReplay } from '../../env/index.js';
import { usePlayground } from './playground-page.js';

const open = usePlayground();
/** A little longer than "Ready!" shows. */
const READY = 1650;
const SCORES = 'pacman-gym/best-scores';

test('arrows move, Enter selects, Q goes back, and other keys do nothing', async () => {
  const user = await open({ frozen: true });
  const items = ['One player', 'Two players', 'Watch', 'Train', 'Mazes', 'Your work', 'Best scores'];
  expect(await user.page.locator('.menu button').allTextContents()).toEqual(items);
  await user.press('x', '7', 'Escape', 'Backspace', 'q');
  expect([await user.heading(), await user.focused()]).toEqual(['Pacman gym', 'One player']);
  await user.press('ArrowUp');
  expect(await user.focused()).toBe('Best scores');

  for (const item of items) {
    await user.choose(item);
    expect(await user.page.title()).toBe(`${item} · pacman-gym`);
    await user.press('q');
    expect(await user.focused()).toBe(item);
  }
  await user.choose('One player', 'Patrol');
  expect(await user.page.locator('.menu button').allTextContents()).toEqual(['easy', 'medium', 'hard']);
  await user.choose('hard');
  expect((await user.replay()).options.difficulty).toBe('hard');
  await user.press('q');
  expect(await user.heading()).toBe('How hard?');
  await user.back();
  expect([await user.heading(), await user.focused()]).toEqual(['Choose a game', 'Patrol']);
  await user.forward();
  await user.reload();
  expect(await user.heading()).toBe('How hard?');
  await user.press('q', 'q');
  expect(await user.heading()).toBe('Pacman gym');
});

test('a game by keyboard glides between tiles, pauses, ends with Esc, and verifies in Node', async () => {
  const user = await open({ frozen: true });
  await user.choose('One player', 'Small', 'Level 2');
  expect([await user.figure('Lives'), await user.figure('Level')]).toEqual(['3', '2']);
  await user.press('ArrowRight', 'x');
  await user.wait(READY);
  const pictures = new Set();
  for (let frame = 0; frame < 4; frame++) pictures.add(await user.wait(20).then(user.picture));
  expect(pictures.size).toBe(4);

  await user.press('p');
  const paused = await user.picture();
  await user.wait(1000);
  expect([await user.heading(), await user.picture()]).toEqual(['Paused', paused]);
  await user.choose('Resume');
  await user.press('ArrowUp');
  await user.wait(600);

  const replay = await user.replay();
  const { score } = verifyReplay(replay);
  expect(replay.actions).toMatch(/^2+1+$/);
  expect([...replayScenes(replay)].at(-1).pacman).toMatchObject({ x: 11, y: 5 });
  expect(await user.page.locator('.final-score').textContent()).toBe(`Final score ${score}`);
  await user.click('New Game');
  expect(await user.figure('Score')).toBe('0');
});

test('every game can be played', async () => {
  const user = await open({ frozen: true });
  await user.choose('One player');
  for (const id of envIds()) {
    await user.choose(id.split('-')[1]);
    while ((await user.page.locator('.game').count()) === 0) await user.press('Enter');
    await user.wait(READY);
    for (const key of ['ArrowRight', 'ArrowDown']) {
      await user.press(key);
      await user.wait(250);
    }
    const replay = await user.replay();
    const places = [...replayScenes(replay)].map(({ pacman: { x, y } }) => `${x},${y}`);
    expect([replay.envId, new Set(places).size > 1]).toEqual([id, true]);
    while ((await user.heading()) !== 'Choose a game') await user.back();
  }
});

test('in a two-player game the arrows steer Pac-Man, and W, A, S and D the ghost', async () => {
  const user = await open({ frozen: true });
  await user.choose('Two players', 'Duel', 'Level 1', 'Player 1', 'Player 2');
  await user.press('ArrowRight', 'd');
  await user.wait(READY + 900);
  await user.press('a');
  await user.wait(400);
  const replay = await user.replay();
  const scenes = [...replayScenes(replay)];
  const xs = scenes.map(({ ghosts }) => ghosts[4].x);
  expect([replay.actions, replay.ghostActions]).toEqual([
    expect.stringMatching(/^2+$/),
    expect.stringMatching(/^2+3+$/),
  ]);
  expect(Math.max(...xs)).toBeGreaterThan(Math.max(xs[0], xs.at(-1)));
  expect(scenes.at(-1).pacman.x).toBeGreaterThan(scenes[0].pacman.x);
});

test('either side can be an agent', async () => {
  const user = await open({ frozen: true });
  await user.choose('Two players', 'Tiny', 'greedy', 'Player 2');
  await user.press('d');
  await user.wait(READY + 600);
  const hunted = await user.replay();
  expect(hunted.actions).toMatch(/^[1-4]+$/);
  expect(hunted.ghostActions[0]).toBe('2');

  await user.press('q', 'q');
  await user.choose('Player 1', 'Hunter');
  await user.wait(READY + 3000);
  expect([await user.heading(), await user.figure('Lives')]).toEqual(['Ghost wins!', '0']);
});

test('a person plays against the learned ghosts, through a reload, and sets no best score', async () => {
  const user = await open();
  await user.choose('One player', 'Classic', 'Learned ghosts');
  await user.page
    .locator('dd[aria-label="Score"]')
    .filter({ hasText: /[5-9]0/ })
    .waitFor();
  await user.press('p');
  await user.stored();
  await user.reload();
  const replay = await user.replay();
  expect(replay.ghostActions).toHaveLength(4 * replay.actions.length);
  expect(replay.ghostActions).toMatch(/[1-4]/);
  expect(Number(await user.figure('Score'))).toBeGreaterThanOrEqual(50);
  expect(await user.page.locator('.name-entry').count()).toBe(0);
});

test('the direction buttons steer by touch', async () => {
  const user = await open({ frozen: true, hasTouch: true, viewport: { width: 375, height: 667 } });
  await user.click('One player', 'Patrol', 'easy');
  await user.button('Pac-Man right').tap();
  await user.wait(READY + 600);
  expect((await user.replay()).actions).toMatch(/^20+$/);
});

test('menus, the start, dots, power pellets, ghosts and dying each have a sound, until it is muted', async () => {
  const user = await open({
    frozen: true,
    before: `window.tunes = [];
      const { stop } = OscillatorNode.prototype;
      OscillatorNode.prototype.stop = function (when) {
        stop.call(this, when);
        tunes.push(this.type + ' ' + (when - this.begins).toFixed(2));
      };
      const { start } = OscillatorNode.prototype;
      OscillatorNode.prototype.start = function (when) { start.call(this, (this.begins = when)); };`,
  });
  const heard = () => user.page.evaluate<string[]>('tunes.splice(0)');
  const play = async (row: string, milliseconds: number) => {
    await user.drop('row.lay', `${'%'.repeat(row.length)}\n${row}\n${'%'.repeat(row.length)}\n`);
    await user.sees('In Your work as "row');
    await user.click('Play');
    await user.press('ArrowRight');
    await user.wait(READY + milliseconds);
  };
  await user.choose('Mazes');
  await play('%P.o    G%.%', 2000);
  await play('%P  G%.%', 1200);
  expect(new Set(await heard()).size).toBe(7);

  await user.press('m');
  await user.reload();
  expect(await user.page.getByRole('button', { name: 'Mute' }).getAttribute('aria-pressed')).toBe('true');
  await play('%P..%', 500);
  expect(await heard()).toEqual([]);
});

async function setScore(user, name: string) {
  await user.choose('One player', 'Small', 'Level 1');
  await user.wait(READY + 300);
  await user.press('Escape');
  const score = await user.figure('Score');
  await user.page.keyboard.type(`${name}\n`);
  await user.sees('Number 1 in the best scores');
  return score;
}

test('a best score is there after a reload, and its name stays text', async () => {
  const name = '<img src=q> & mp';
  const user = await open({ frozen: true });
  const score = await setScore(user, name);
  await user.reload();
  await user.press('Enter', 'q', 'q', 'q');
  await user.choose('Best scores');
  await user.sees('Small · Level 1');
  expect(await user.page.locator('td').allTextContents()).toEqual(['1', name, score]);
  expect(await user.page.locator('img').count()).toBe(0);
});

test("a best score is saved before its name, among release 0.1.0's, and only once if the game goes on", async () => {
  const old = readFileSync('test/release/fixtures/0.1.0/best-scores.json', 'utf8');
  const user = await open({ frozen: true, link: '#/play?game=PacMan-Classic-v0' });
  await user.page.evaluate(([key, text]) => localStorage.setItem(key, text), [SCORES, old]);
  const table = async () => {
    const tab = await user.openTab('#/scores');
    const cells = await tab.texts('td:not(:first-child)');
    await tab.page.close();
    return cells;
  };
  await user.wait(READY + 300);
  await user.press('Escape');
  const first = await user.figure('Score');
  expect(await table()).toEqual(['👻 <b>', '4210', 'P1', '100', 'Anonymous', first]);

  await user.page.keyboard.type('Ada');
  await user.click('Keep playing');
  await user.wait(400);
  await user.press('Escape');
  expect(Number(await user.figure('Score'))).toBeGreaterThan(Number(first));
  expect(await table()).toEqual(['👻 <b>', '4210', 'P1', '100', 'Ada', await user.figure('Score')]);
});

test('no key, reload or Back throws away a game in progress', async () => {
  const user = await open({ frozen: true });
  await user.choose('One player', 'Small', 'Level 1');
  await user.wait(READY + 500);
  await user.press('q');
  expect(await user.heading()).toBe('Paused');
  await user.press('p');
  await user.wait(130);
  await user.back();
  expect(await user.heading()).toBe('Choose a level');
  await user.forward();
  expect(await user.heading()).toBe('Paused');
  await user.stored();
  await user.reload();
  const before = await user.replay();
  expect(before.actions).toMatch(/^0{5,}$/);

  await user.click('Keep playing');
  await user.press('ArrowRight');
  await user.wait(READY + 300);
  const after = await user.replay();
  expect(after.actions).toMatch(new RegExp(`^${before.actions}2+$`));
  expect(verifyReplay(after).steps).toBe(after.actions.length);
  expect(await user.stored()).toEqual(['Small · Level 1']);
});

test('on AZERTY, Q steers the ghost and never leaves, and a Russian keyboard pauses and mutes', async () => {
  const user = await open({
    frozen: true,
    link: '#/play?game=PacMan-Duel-v0&ghosts=human',
    before: `if (isSecureContext) navigator.keyboard.getLayoutMap = async () => new Map([['KeyW', 'z'], ['KeyA', 'q']])`,
  });
  const keyboard = await user.page.context().newCDPSession(user.page);
  const type = async (key: string, code: string) => {
    for (const type of ['keyDown', 'keyUp'] as const)
      await keyboard.send('Input.dispatchKeyEvent', { type, key, code });
  };
  await user.sees('ZQSD ghost');
  await type('q', 'KeyA');
  await user.wait(READY + 400);
  await type('з', 'KeyP');
  await type('q', 'KeyA');
  await type('ь', 'KeyM');
  await user.page.getByRole('button', { name: 'Mute', pressed: true }).waitFor();
  expect(await user.heading()).toBe('Paused');
  expect((await user.replay()).ghostActions).toMatch(/^3+$/);
});

test('damaged scores are left as they are', async () => {
  const damaged = '{"version":1,"scores":[{"name":"Ada"';
  const user = await open({ frozen: true });
  await user.page.evaluate(([key, text]) => localStorage.setItem(key, text), [SCORES, damaged]);
  await setScore(user, 'Bo');
  await user.sees('The saved scores are damaged');
  expect(await user.page.evaluate(`localStorage['${SCORES}']`)).toBe(damaged);
});

test('play goes on without storage', async () => {
  const before = `Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('No', 'SecurityError'); } })`;
  const user = await open({ frozen: true, before });
  await user.press('m');
  await setScore(user, 'Bo');
  await user.press('q', 'q', 'q');
  await user.choose('Best scores');
  await user.sees('does not let the page keep scores');
  expect(await user.page.locator('td').nth(1).textContent()).toBe('Bo');
});
