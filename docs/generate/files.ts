import { describeEnv, envIds, make, type Picture } from '../../env/index.js';
import { BUILT_IN_MAZES, builtInMaze } from '../../env/mazes/built-in.js';
import { envPage } from './env-page.js';
import { code, fenced, page, table } from './markdown.js';

/** About how many pixels long a page's picture is. */
const PICTURE_SIDE = 380;

/** Everything in docs/envs, by file name. */
export function generateFiles(): Map<string, string | Picture> {
  const files = new Map<string, string | Picture>([['README.md', indexPage()]]);
  for (const id of envIds()) files.set(`${id}.md`, envPage(id)).set(`${id}.png`, startPicture(id));
  return files;
}

function indexPage(): string {
  const envs = envIds().map(describeEnv);
  const mazes = BUILT_IN_MAZES.map((name) => {
    const { width, height, dots, powerPellets, ghosts } = builtInMaze(name);
    return [code(name), `${width}x${height}`, dots, powerPellets, ghosts.length];
  });
  return page(
    '# Environments',
    `Each id is a game that ${code('make')} in TypeScript, ${code('gym.make')} in Python and ${code('--env')} on the command line all take. ` +
      "An id's page gives its actions, observations, rewards and defaults.",
    fenced('sh', 'npx --no-install pacman-gym envs'),
    table(
      ['Id', 'Rules', 'What it is', 'Start'],
      envs.map(({ id, ruleSet, summary }) => [
        `[${id}](${id}.md)`,
        code(ruleSet),
        summary,
        `<img src="${id}.png" width="120" alt="">`,
      ]),
    ),
    '## Built-in mazes',
    'Any id can play any of these mazes. [Mazes](../mazes.md) shows how to bring your own.',
    table([code('maze'), 'Size', 'Dots', 'Power pellets', 'Ghosts'], mazes),
  );
}

function startPicture(id: string): Picture {
  const env = make(id);
  env.reset({ seed: 0 });
  const { width, height } = env.scene().maze;
  return env.render('rgb', { tileSize: Math.min(40, Math.floor(PICTURE_SIDE / Math.max(width, height))) });
}
