import { readFileSync } from 'node:fs';
import { verifyReplay } from '../../env/index.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { cli, usePlayground, type User } from './playground-page.js';

const open = usePlayground();
const path = useTemporaryFolder();
const DESKTOP = { viewport: { width: 1100, height: 700 } };
const MAZE = '%%%%%%%%%\n%P......%\n%.%%%%%.%\n%......G%\n%%%%%%%%%\n';

async function stepOnShow(user: User, step: number) {
  await user.episodeLength();
  await user.sees(new RegExp(`^${step} / `));
  return [await user.figure('Score'), await user.picture()];
}

test('the address of Watch shows the same step of the same game after a reload, and in another browser', async () => {
  const user = await open(DESKTOP);
  await user.drop('<img src=x>.lay', MAZE);
  await user.click('Watch');
  await user.label('Agent').selectOption('random');
  await user.label('Seed').fill('a&b');
  await user.press('Enter');
  await user.episodeLength();
  await user.scrubTo(5);
  const shown = await stepOnShow(user, 5);
  await user.page.waitForURL(/step=5/);
  expect(await user.copyLink()).toBe(user.page.url());
  await user.reload();
  expect(await stepOnShow(user, 5)).toEqual(shown);

  const friend = await open({ ...DESKTOP, link: user.page.url() });
  expect(await stepOnShow(friend, 5)).toEqual(shown);
  expect(await friend.download('Download replay')).toBe(await user.download('Download replay'));
  expect([await friend.chosen('Agent'), await friend.chosen('Game')]).toEqual([
    'random',
    'Classic · <img src=x>',
  ]);
  expect(await friend.page.locator('img').count()).toBe(0);
  await friend.press('q');
  expect(await friend.heading()).toBe('Pacman gym');
});

test('a game is sent as its seed to play, and as its replay to watch', async () => {
  const user = await open({ frozen: true, permissions: ['clipboard-read', 'clipboard-write'] });
  await user.choose('One player', 'Procedural', 'Level 2');
  await user.wait(2500);
  const challenge = await user.copyLink();
  expect(await user.page.evaluate('navigator.clipboard.readText()')).toBe(challenge);
  const replay = await user.replay();

  const friend = await open({ link: await user.copyLink('Copy replay link') });
  await friend.scrubTo(await friend.episodeLength());
  expect(await friend.figure('Score')).toBe(String(verifyReplay(replay).score));
  expect(JSON.parse(await friend.download('Download replay'))).toEqual(replay);

  const rival = await open({ frozen: true, link: challenge });
  await rival.wait(2500);
  expect(await rival.replay()).toEqual(replay);
});

test('learned ghosts travel in a link, and play the very game that they play in Node', async () => {
  cli('watch', 'ppo-classic', '--ghosts', 'ghosts-classic', '--json', '--save-replay', path('game.json'));
  const { actions, ghostActions } = JSON.parse(readFileSync(path('game.json'), 'utf8'));
  const user = await open({ ...DESKTOP, link: '#/watch?step=0' });
  await user.click('Learned ghosts');
  await user.reload();
  await user.episodeLength();
  expect(await user.chosen('Ghosts')).toBe('ghosts-classic');
  expect(JSON.parse(await user.download('Download replay'))).toMatchObject({ actions, ghostActions });

  // They follow no target, so none is drawn.
  await user.scrubTo(30);
  const picture = await user.picture();
  await user.label('Ghost targets').uncheck();
  await user.scrubTo(29).then(() => user.scrubTo(30));
  expect(await user.picture()).toBe(picture);
});

test("the user's own agent travels as a replay, and is never mistaken for another of its name", async () => {
  const user = await open(DESKTOP);
  await user.drop('ppo-classic.json', readFileSync('agents/shipped/dqn-small.json'));
  await user.episodeLength();
  await user.scrubTo(9);
  const friend = await open({ ...DESKTOP, link: await user.copyLink() });
  expect((await stepOnShow(friend, 9))[0]).toBe(await user.figure('Score'));
  await friend.sees('ppo-classic (Small)');
  await friend.visit(user.page.url());
  await friend.sees('The agent "ppo-classic" is not in this browser');

  await user.visit(user.page.url().replace(/watch\?(agent=[^&]*).*/, 'play?$1&ghosts=human'));
  await user.page.getByRole('button', { name: 'Copy link' }).click();
  await user.sees('Your own agent does not fit in a link');
});

test('links that release 0.2.0 made show what they did', async () => {
  const user = await open({ link: '#/scores' });
  for (const { link, shows } of JSON.parse(readFileSync('test/release/fixtures/0.2.0/links.json', 'utf8'))) {
    await user.visit(link);
    for (const [name, figure] of Object.entries<string>(shows))
      await user.page.locator(`dd[aria-label="${name}"]`, { hasText: new RegExp(`^${figure}$`) }).waitFor();
  }
});

test('a damaged or oversized link says what is wrong, as text, and leads to the main menu', async () => {
  const user = await open();
  await user.drop('maze.lay', MAZE);
  await user.sees('In Your work');
  const link = await user.copyLink();
  const links = [
    [link.slice(0, -9), 'Its "maze" is damaged'],
    [link.replace(/&maze=.*/, ''), 'Its maze is missing'],
    [link.replace('format=lay', 'format=kata'), 'JSON'],
    [link + 'A'.repeat(100_000), 'It is too long'],
    ['#/play?game=<img src=x>', 'There is no game "<img src=x>" here'],
    ['#/play?level=Level+9', 'There is no level "Level 9"'],
    ['#/play?difficulty=hard', 'There is no difficulty "hard"'],
    ['#/play?ghosts=greedy', 'There is no team of ghosts "greedy"'],
    ['#/watch?agent=nobody', 'There is no agent "nobody"'],
    ['#/train?seconds=99999', 'There is no length'],
    ['#/replay', 'Its replay is missing'],
  ];
  for (const [damaged, cause] of links) {
    await user.visit(damaged);
    await user.sees(cause);
    expect(await user.heading()).toBe('Cannot open this link');
  }
  expect(await user.page.locator('img').count()).toBe(0);
  await user.choose('Main menu');
  expect(await user.heading()).toBe('Pacman gym');
});
