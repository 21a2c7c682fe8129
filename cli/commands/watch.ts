import { Command } from 'commander';
import { loadAgent, loadGhosts } from '../../agents/load.js';
import { makeMatch, playMatch } from '../../agents/match.js';
import { makeFor, playEpisode } from '../../agents/play.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { evaluationSeed } from '../../evaluation/index.js';
import { poolOf } from '../../evaluation/pool.js';
import { POOL_NAMES } from '../../evaluation/tables.js';
import { type Env, type ParallelEnv, playReplay } from '../../env/index.js';
import { readText } from '../../files/read.js';
import { statusOf } from '../../env/render/ansi.js';
import { GifRecorder, MAX_FRAMES_PER_SECOND } from '../../env/render/gif.js';
import { writeAtomically } from '../../files/write.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { positiveFlag, seedFlag, wholeFlag } from '../flags.js';
import { prepareToWrite } from '../output-path.js';
import { printJson, showStatus } from '../output.js';
import { kindOfFileAt } from '../stored-file.js';
import { fitToTerminal, TerminalPlayer } from '../terminal-player.js';

interface Flags {
  seed?: number | string;
  episode?: number;
  ghosts?: string;
  speed: number;
  gif?: string;
  tileSize?: number;
  saveReplay?: string;
  json?: boolean;
}

/** The live game at the start and after each step. */
type Episode = AsyncIterable<Env | ParallelEnv>;

export const command = addEnvFlags(new Command('watch'))
  .description('Show an agent or a replay in the terminal, or write a GIF of it.')
  .argument(
    '<agent or replay>',
    'a built-in or shipped agent, a training folder, an .onnx or .js file, or a replay file',
  )
  .option('--ghosts <agent>', 'a team to steer the ghosts, such as ghosts-classic')
  .option('--seed <seed>', "which of eval's sets of games to play from (default: 0)", seedFlag)
  .option('--episode <n>', 'which game of that set (default: 0)', wholeFlag(0))
  .option('--speed <n>', 'steps a second', positiveFlag, 10)
  .option('--gif <file>', 'write a GIF in place of the animation')
  .option('--tile-size <pixels>', 'the size of a tile in the GIF', positiveFlag)
  .option('--save-replay <file>', 'keep the episode, to watch it again')
  .option('--json', 'print how the episode ended, in place of the animation')
  .action(async (source: string, flags: Flags) => {
    if (flags.saveReplay !== undefined) prepareToWrite(flags.saveReplay, source, flags.ghosts);
    const gif = startGif(source, flags);
    const replay = readReplay(source);
    const episode = replay === undefined ? agentEpisode(source, flags) : replayEpisode(replay, flags);

    const isAnimated = process.stdout.isTTY && !gif && !flags.json;
    const { env, steps, wasStopped } = await play(episode, gif, isAnimated ? flags.speed : undefined);
    if (flags.saveReplay !== undefined) write(flags.saveReplay, `${JSON.stringify(env.replay(), null, 2)}\n`);
    if (flags.gif !== undefined && gif) write(flags.gif, Buffer.from(gif.finish()));
    report(env, steps, wasStopped, flags);
  });

function startGif(
  source: string,
  { ghosts, gif, saveReplay, speed, tileSize }: Flags,
): GifRecorder | undefined {
  if (gif === undefined) {
    if (tileSize === undefined) return undefined;
    throw new PacmanGymError('--tile-size is the size of a tile in a GIF. Add --gif FILE, or leave it out.');
  }
  prepareToWrite(gif, source, ghosts, saveReplay);
  if (speed > MAX_FRAMES_PER_SECOND) {
    throw new PacmanGymError(
      `A GIF cannot play that fast. Give a --speed of at most ${MAX_FRAMES_PER_SECOND}.`,
    );
  }
  return new GifRecorder({ tileSize, stepsPerSecond: speed });
}

function readReplay(path: string): string | undefined {
  const kind = kindOfFileAt(path);
  if (kind === 'results') {
    throw new PacmanGymError(
      `${path} holds an evaluation's results. To see one of its games, name the agent, with --seed and --episode.`,
    );
  }
  return kind === 'replay' ? readText(path) : undefined;
}

async function* agentEpisode(source: string, flags: Flags): Episode {
  const { id, options } = envFromFlags(flags);
  const agent = await loadAgent(source);
  const team = flags.ghosts === undefined ? undefined : await loadGhosts(flags.ghosts);
  const seed = evaluationSeed(flags.seed ?? 0, flags.episode ?? 0);
  try {
    const env = team ? makeMatch(agent, team, id, options) : makeFor(agent, id, options);
    const timeSteps = team
      ? playMatch(agent, team, env as ParallelEnv, seed)
      : playEpisode(agent, env as Env, seed);
    while (!(await timeSteps.next()).done) yield env;
  } finally {
    agent.dispose?.();
    team?.dispose?.();
  }
}

async function* replayEpisode(replay: string, flags: Flags): Episode {
  const { id, options } = envFromFlags(flags);
  if ((id ?? flags.seed ?? flags.episode ?? flags.ghosts) !== undefined || Object.keys(options).length > 0) {
    throw new PacmanGymError(
      'A replay fixes its game and its seed. Leave out --env, --seed, --episode, --ghosts and game options.',
    );
  }
  for (const { env } of playReplay(replay)) yield env;
}

/** Animates in the terminal if a speed is given, and otherwise goes as fast as it can. */
async function play(
  episode: Episode,
  gif: GifRecorder | undefined,
  stepsPerSecond: number | undefined,
): Promise<{ env: Env | ParallelEnv; steps: number; wasStopped: boolean }> {
  let player: TerminalPlayer | undefined;
  let last: Env | ParallelEnv | undefined;
  let steps = -1;
  try {
    for await (last of episode) {
      steps++;
      gif?.add(last.scene());
      if (gif && steps % 50 === 0) showStatus(`Drawing step ${steps}`);
      if (stepsPerSecond === undefined) continue;
      // The screen opens only now, so that loading's warnings and errors stay in sight.
      player ??= new TerminalPlayer(stepsPerSecond);
      await player.show(last.scene());
      if (player.wasStopped) break;
    }
  } finally {
    player?.close();
    if (gif) showStatus('');
  }
  if (!last) throw new Error('An episode always has a start.');
  return { env: last, steps, wasStopped: player?.wasStopped ?? false };
}

function write(path: string, content: string | Buffer): void {
  writeAtomically(path, content);
  console.error(`Wrote ${path}`);
}

function report(env: Env | ParallelEnv, steps: number, wasStopped: boolean, flags: Flags): void {
  const scene = env.scene();
  const pool = poolOf(env.id, env.options);
  const { score, lives, level, outcome } = scene;
  if (flags.json) return printJson({ envId: env.id, pool, steps, score, lives, level, outcome });
  if (flags.gif === undefined) console.log(fitToTerminal(scene));
  const ending = outcome !== 'playing' ? '' : wasStopped ? '  stopped' : '  unfinished';
  const where = pool ? `, on a maze of ${POOL_NAMES[pool]}` : '';
  console.log(`${statusOf(scene)}${ending} after ${steps} ${steps === 1 ? 'step' : 'steps'}${where}`);
}
