import { readFileSync } from 'node:fs';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { cli, usePlayground } from './playground-page.js';

const open = usePlayground();
const path = useTemporaryFolder();

test('an agent with memory plays the very game in the page that it plays in Node', async () => {
  const game = ['--env', 'PacMan-Small-v0', '--max-steps', '60'];
  cli('train', ...game, '--hyper', 'memory=16', '--steps', '1', '--out', path('run'));
  cli('watch', path('run'), '--json', '--save-replay', path('game.json'));
  const user = await open({ viewport: { width: 1100, height: 700 } });
  await user.drop('recurrent.json', readFileSync(path('run', 'agent.json')));
  await user.episodeLength();
  const { actions } = JSON.parse(await user.download('Download replay'));
  expect(actions).toBe(JSON.parse(readFileSync(path('game.json'), 'utf8')).actions);
  expect(new Set(actions).size).toBeGreaterThan(1);
});
