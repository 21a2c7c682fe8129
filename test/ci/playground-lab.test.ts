import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { make, parseMaze, recordReplay, replayScenes, verifyReplay } from '../../env/index.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { cli, usePlayground } from './playground-page.js';

const open = usePlayground();
const path = useTemporaryFolder();
const DESKTOP = { viewport: { width: 1100, height: 700 } };
let replayText: string;

beforeAll(() => {
  cli('watch', 'greedy', '--env', 'PacMan-Small-v0', '--json', '--save-replay', path('game.json'));
  replayText = readFileSync(path('game.json'), 'utf8');
});

test('a replay from Node plays in the page, and scrubs and steps both ways', async () => {
  const scenes = [...replayScenes(replayText)];
  const user = await open(DESKTOP);
  await user.drop('game.json', replayText);
  expect(await user.episodeLength()).toBe(scenes.length - 1);
  const pictures = new Map();
  for (const step of [scenes.length - 1, 12, 0, 30, 12]) {
    await user.scrubTo(step);
    expect([await user.figure('Score'), await user.figure('Lives')]).toEqual([
      `${scenes[step].score}`,
      `${scenes[step].lives}`,
    ]);
    pictures.set(await user.picture(), step);
  }
  expect(pictures.size).toBe(4);
  await user.press('ArrowLeft', 'ArrowLeft');
  await user.click('Step forward');
  await user.sees(/^11 \/ /);

  const { envId, options, seed, actions } = JSON.parse(replayText);
  const env = make(envId, options);
  env.reset({ seed });
  const steps = Array.from(actions.slice(0, 11), (action) => env.step(Number(action)));
  const shown = await user.page
    .locator('.heat')
    .evaluateAll((cells) => cells.map((cell: HTMLElement) => [cell.title, cell.textContent]));
  const expected = env.observationSpace['names'].map((name, index) => [
    name,
    steps[10].observation[index].toFixed(2),
  ]);
  expect(Object.fromEntries(shown)).toEqual(Object.fromEntries(expected));
  expect(Number(await user.figure('So far'))).toBeCloseTo(steps.reduce((sum, { reward }) => sum + reward, 0));

  await user.scrubTo(3);
  const withTargets = await user.picture();
  await user.label('Ghost targets').uncheck();
  await user.page.waitForFunction(
    (before) => document.querySelector('canvas').toDataURL() !== before,
    withTargets,
  );
  await user.label('Speed').selectOption('16×');
  await user.click('Play');
  await user.sees(`${scenes.length - 1} / ${scenes.length - 1}`);
  expect(await user.figure('Outcome')).toBe(scenes.at(-1).outcome);
});

test('an agent plays the very game that it plays in Node', async () => {
  const user = await open({ ...DESKTOP, link: '#/watch?agent=random&game=PacMan-Tiny-v0' });
  await user.label('Agent').selectOption('greedy');
  await user.label('Game').selectOption('Small · Level 1');
  await user.sees(new RegExp(` / ${JSON.parse(replayText).actions.length}$`));
  expect(JSON.parse(await user.download('Download replay'))).toEqual(JSON.parse(replayText));
});

test('Arcade is watched to its end, as it ends in Node, and its replay fits in a link', async () => {
  const { steps, score, level, outcome } = JSON.parse(cli('watch', 'ppo-arcade', '--json'));
  const user = await open({ link: '#/watch?agent=random&game=PacMan-Tiny-v0' });
  await user.click('Arcade');
  expect(await user.episodeLength()).toBe(steps);
  await user.scrubTo(steps - 50);
  await user.label('Speed').selectOption('64×');
  await user.click('Play');
  await user.sees(`${steps} / ${steps}`);
  const figures = await Promise.all(['Score', 'Level', 'Outcome'].map(user.figure));
  expect(figures).toEqual([score, level, outcome].map(String));

  await user.drop('arcade.json', await user.download('Download replay'));
  await user.sees('arcade (Arcade)');
  expect(await user.copyLink()).toContain('#/replay?');
});

test.each([
  ['grid', '.plane'],
  ['pixels', '.plane'],
  ['vector', '.heat'],
  ['discrete', 'text=/^State \\d+ of/'],
] as const)('the %s observation is pictured', async (observation, selector) => {
  const user = await open(DESKTOP);
  await user.drop(
    'r.json',
    JSON.stringify(
      recordReplay({ envId: 'PacMan-Tiny-v0', options: { observation }, seed: 0, actions: [2, 2] }),
    ),
  );
  expect(await user.episodeLength()).toBe(2);
  const look = () =>
    user.page
      .locator(selector)
      .evaluateAll((parts) =>
        parts.map((part) => part.querySelector('canvas')?.toDataURL() ?? part.textContent),
      );
  const first = await user.scrubTo(1).then(look);
  expect(await user.scrubTo(0).then(look)).not.toEqual(first);
});

test('a maze is painted, shows its problems as it is, and is then played and saved', async () => {
  const user = await open(DESKTOP);
  await user.choose('Mazes');
  await user.label('Start from').selectOption('An empty room');
  await user.sees('There is no Pac-Man');
  expect(await user.button('Play').isDisabled()).toBe(true);

  const canvas = user.page.locator('.board canvas');
  const stroke = async (tool: string, ...tiles: [number, number][]) => {
    await user.page.getByRole('radio', { name: tool }).check();
    const { x, y, width, height } = await canvas.boundingBox();
    for (const [index, [column, row]] of tiles.entries()) {
      await user.page.mouse.move(x + ((column + 0.5) * width) / 19, y + ((row + 0.5) * height) / 11);
      if (index === 0) await user.page.mouse.down();
    }
    await user.page.mouse.up();
  };
  await stroke('Pac-Man', [1, 1]);
  await user.sees('There is nothing to eat');
  await stroke('Dot', [3, 1], [5, 1]);
  await user.sees('No problems.');
  await stroke('Wall', [2, 1], [2, 9]);
  await user.sees("3 dots cannot be reached from Pac-Man's start");
  await user.click('Undo');
  await user.sees('No problems.');
  await stroke('Power pellet', [6, 1]);
  await user.press('ArrowRight', 'Space');

  const saved = await user.download('Save');
  expect(saved.split('\n').slice(1, 3)).toEqual(['%P ...oo          %', '%                 %']);
  expect(parseMaze(saved)).toMatchObject({ width: 19, height: 11, dots: 3, powerPellets: 2, warnings: [] });
  await user.click('Play');
  await user.press('ArrowRight');
  await user.sees('You win!');
  expect(verifyReplay(await user.download('Download replay')).score).toBe(130);

  await user.press('q');
  await user.click('Train on it');
  expect(await user.chosen('Game')).toBe('Classic · Your maze');
});

test('training on local learns to clear the board through a reload, and its agent is evaluated by the CLI, watched and hunted', async () => {
  const user = await open(DESKTOP);
  await user.choose('Train');
  await user.label('Length').selectOption('10 minutes');
  await user.label('Observation').selectOption('local');
  await user.label('Death').fill('-3');
  await user.startTraining();
  expect(await user.stored()).toEqual(['trained']);
  await user.reload();
  await user.sees('Training on Small');
  expect([await user.chosen('Length'), await user.label('Death').inputValue()]).toEqual(['10 minutes', '-3']);
  // Short games end first, so the mean score rises at the start even with no learning. The clear rate does not.
  const clearRate = user.page.locator('dd[aria-label="Clear rate"]');
  const still = await user.picture();
  await user.page.waitForFunction(
    ([figure, still]) =>
      parseInt(figure.textContent) >= 40 && document.querySelector('canvas').toDataURL() !== still,
    [await clearRate.elementHandle(), still] as const,
    { polling: 250, timeout: 0 },
  );
  await user.click('Stop training');
  await user.sees('Stopped on Small');
  expect(await user.stored()).toEqual(['trained']);

  const agent = await user.download('Download agent');
  expect(JSON.parse(agent)).toMatchObject({
    envId: 'PacMan-Small-v0',
    envOptions: { observation: 'local', rewards: { death: -3 } },
  });
  writeFileSync(path('agent.json'), agent);
  const [trained, random] = JSON.parse(
    cli('eval', path('agent.json'), 'random', '--episodes', '20', '--json'),
  ).agents;
  expect(trained.score.mean).toBeGreaterThan(random.score.mean);

  await user.click('Hunt it');
  await user.page.locator('dd[aria-label="Score"]').filter({ hasText: /[1-9]/ }).waitFor();
  await user.reload();
  await user.back();
  await user.sees('Stopped on Small');
  await user.click('Watch it');
  await user.episodeLength();
  await user.scrubTo(1);
  expect(await user.chosen('Agent')).toBe('trained');
  expect(await user.figure('Value')).toMatch(/^-?\d+\.\d\d$/);
  const probabilities = await user.page
    .locator('.bars progress')
    .evaluateAll((bars) => bars.map((bar: HTMLProgressElement) => bar.value));
  expect(probabilities.reduce((sum, probability) => sum + probability)).toBeCloseTo(1);
  expect(probabilities.filter((probability) => probability > 0).length).toBeGreaterThan(1);
}, 600_000);

test('Train shows the run that was asked for, and says so while another is in the way', async () => {
  const user = await open({ link: '#/train?game=PacMan-Tiny-v0&seconds=600' });
  await user.trainBriefly();
  await user.visit('#/train?game=PacMan-Kata-v0&seconds=600');
  await user.sees('It all runs in this tab');
  await user.startTraining();
  await user.visit('#/library');
  await user.click('Curves');
  await user.sees('"trained (2)" is still training. Stop it to see the curves of "trained"');
  await user.click('Stop training');
  await user.back();
  await user.page.getByRole('listitem', { name: 'trained', exact: true }).getByText('Curves').click();
  await user.sees('Stopped on Tiny');
});

test('every shipped agent is on offer, and the first one plays', async () => {
  const user = await open(DESKTOP);
  await user.choose('Watch');
  await user.page.locator('dd[aria-label="Value"]').filter({ hasText: /\d/ }).waitFor();
  const files = readdirSync('agents/shipped').filter((file) => file.endsWith('.json'));
  const offered = await user.page.locator('optgroup[label="Shipped"] option').allTextContents();
  expect(offered.map((name) => `${name}.json`).sort()).toEqual(files.sort());
});

test('a wrong or damaged file gets a message, and the page stays where it was', async () => {
  const user = await open();
  const replay = JSON.parse(replayText);
  const files: [string, string | Uint8Array, string][] = [
    ['empty.json', '', 'It is empty'],
    ['photo.png', readFileSync('docs/envs/PacMan-Tiny-v0.png'), 'It is not text'],
    ['<img src=x>.txt', 'Dear diary', 'no known wall mark'],
    ['package.json', '{ "name": "x" }', 'The JSON is not a maze'],
    ['two.lay', '%%%%%\n%P.P%\n%%%%%', 'two Pac-Men'],
    ['wide.lay', ['%'.repeat(200), `%P${'.'.repeat(197)}%`, '%'.repeat(200)].join('\n'), 'at most 128x128'],
    ['half.json', replayText.slice(0, 200), 'The replay is not valid JSON'],
    ['future.json', JSON.stringify({ ...replay, version: 99 }), 'Upgrade pacman-gym'],
    ['other.json', JSON.stringify({ ...replay, envId: 'Pong' }), 'Unknown env id'],
    ['agent.json', '{"format":"pacman-gym-agent","version":1,"checksum":1}', 'checksum does not match'],
    ['results.json', '{"format":"pacman-gym-results"}', 'another kind of pacman-gym file'],
    ['net.onnx', 'x', 'does not run ONNX'],
  ];
  for (const [name, content, reason] of files) {
    await user.drop(name, content);
    expect(await user.page.getByText(`Cannot open ${name}.`).textContent()).toContain(reason);
    expect(await user.heading()).toBe('Pacman gym');
  }
  expect(await user.page.locator('img').count()).toBe(0);

  await user.drop(
    'edited.json',
    JSON.stringify({ ...replay, checks: `${replay.checks.slice(0, 18)}??${replay.checks.slice(20)}` }),
  );
  await user.sees('The replay diverged at step 10');
  expect(await user.episodeLength()).toBe(9);
});

test('every screen fits a phone, and every control has a name', async () => {
  const user = await open({ viewport: { width: 360, height: 640 } });
  for (const route of [
    [],
    ['One player'],
    ['Two players', 'Tiny', 'Player 1', 'Player 2'],
    ['Watch'],
    ['Train'],
    ['Mazes'],
    ['Your work'],
    ['Best scores'],
  ]) {
    await user.choose(...route);
    if (route[0] === 'Watch') await user.page.locator('.heat').first().waitFor();
    expect([route, await user.page.locator('main').evaluate((main) => main.scrollWidth)]).toEqual([
      route,
      360,
    ]);
    const outline = await user.page.locator('body').ariaSnapshot();
    expect(outline).toMatch(/- button "Mute"/);
    expect(
      outline.match(/- (button|combobox|slider|spinbutton|checkbox|radio|textbox|img)\b(?! ").*/g),
    ).toBeNull();
    for (let left = route.length; left > 0; left--) await user.back();
  }
});
