// The flags that choose a game, for every command that plays one.
import { type Command, Option } from 'commander';
import type { EnvOptions } from '../env/config/options.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { BUILT_IN_MAZES } from '../env/mazes/built-in.js';
import { MAX_LISTED_MAZES, type MazeOption } from '../env/mazes/maze-pool.js';
import { parseMaze } from '../env/mazes/parse.js';
import { OBSERVATIONS } from '../env/observations/index.js';
import { parseValue } from './flags.js';
import { readMazeFile } from './maze-file.js';

/** Each option has a flag of the same name. Values are JSON, or else plain text. */
const OPTION_FLAGS = {
  '--observation <type>': `one of ${OBSERVATIONS.names.join(', ')}`,
  '--rewards <json>': 'weights such as \'{"death": -10}\', or score',
  '--rules <json>': 'numbers of the rule set, such as \'{"lives": 1}\'',
  '--num-ghosts <n>': "keep the maze's first n ghosts",
  '--ghost-minds <names>': 'a mind, or one for each ghost with commas between',
  '--frame-skip <n>': 'ticks to a step',
  '--sticky-actions <p>': 'the chance that a tick repeats the last action',
  '--frame-stack <n>': 'frames in an observation',
  '--terminal-on-life-loss': 'end the episode at the first death',
  '--max-steps <n>': 'truncate an episode after this many steps',
  '--variants <json>': 'options to draw from each episode, such as \'[{"numGhosts": 1}, {}]\'',
  '--memory-limit <bytes>': 'refuse a batch that needs more memory',
  '--split <pool>': 'Procedural: train, or test (held out, and the default of eval and watch)',
  '--maze-count <n>': 'Procedural: the size of the train pool',
  '--width <n>': "Procedural and Lonely: the board's width",
  '--height <n>': "Procedural and Lonely: the board's height",
  '--pellets <n>': 'Lonely: how many, or a JSON list of places',
  '--difficulty <level>': 'Patrol: easy, medium or hard',
};

/** The text of each maze file that was read, by its path. */
type MazeFiles = Map<string, string>;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addEnvFlags(command: Command): Command {
  const flags = [
    new Option('--env <id>', 'the game (see `pacman-gym envs`)'),
    new Option('--maze <name or file>', 'repeat it to draw from several').argParser(collect),
    ...Object.entries(OPTION_FLAGS).map(([flag, help]) => new Option(flag, help)),
    new Option(
      '--set <key=value>',
      'one nested value, such as rules.lives=1 or observation.radius=3',
    ).argParser(collect),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup('Game options:'));
  return command;
}

/** `id` is undefined when the flag is absent, so that the command can take the agent's own. */
export function envFromFlags(flags: object): { id: string | undefined; options: EnvOptions } {
  const { env, maze, set = [], ...rest } = flags as { env?: string; maze?: string[]; set?: string[] };
  const options: Record<string, unknown> = {};
  for (const flag of Object.keys(OPTION_FLAGS)) {
    const name = new Option(flag).attributeName();
    const value: unknown = Reflect.get(rest, name);
    if (value !== undefined) options[name] = typeof value === 'string' ? parseOption(name, value) : value;
  }
  if (maze && maze.length > MAX_LISTED_MAZES)
    throw new PacmanGymError(
      `There are ${maze.length} mazes. Give --maze at most ${MAX_LISTED_MAZES} times.`,
    );
  const files: MazeFiles = new Map();
  const mazes = maze?.map((nameOrPath) => loadMaze(nameOrPath, files));
  if (mazes) options.maze = mazes.length === 1 ? mazes[0] : mazes;
  for (const assignment of set) assign(options, assignment, files);
  checkMazeFiles(files, options);
  return { id: env, options };
}

function parseOption(name: string, text: string): unknown {
  const value = parseValue(name, text);
  return name === 'ghostMinds' && typeof value === 'string' && value.includes(',') ? value.split(',') : value;
}

function loadMaze(nameOrPath: string, files: MazeFiles): MazeOption {
  if (BUILT_IN_MAZES.includes(nameOrPath)) return nameOrPath;
  const maze = readMazeFile(nameOrPath);
  files.set(nameOrPath, maze.text);
  return maze;
}

/** Warns or refuses, by each file's name. This comes last, since `--set maze.format` decides how a file is read. */
function checkMazeFiles(files: MazeFiles, { maze }: EnvOptions): void {
  const format = typeof maze === 'object' && maze !== null && 'format' in maze ? maze.format : undefined;
  for (const [path, text] of files) {
    try {
      for (const warning of parseMaze(text, format).warnings) console.error(`warning: ${path}: ${warning}`);
    } catch (error) {
      throw error instanceof PacmanGymError ? new PacmanGymError(`${path}: ${error.message}`) : error;
    }
  }
}

function assign(options: Record<string, unknown>, assignment: string, files: MazeFiles): void {
  const [, name, key, text] = /^([a-z]\w*)(?:\.([a-z]\w*))?=(.*)$/is.exec(assignment) ?? [];
  if (name === undefined) {
    throw new PacmanGymError(`--set takes key=value, such as rules.lives=1, not ${show(assignment)}.`);
  }
  const value = name === 'maze' && !key ? loadMaze(text, files) : parseOption(key ?? name, text);
  const earlier = options[name];
  const group = name === 'observation' && typeof earlier === 'string' ? { type: earlier } : earlier;
  options[name] = key ? { ...(typeof group === 'object' && group), [key]: value } : value;
}
