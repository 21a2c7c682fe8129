// The games and levels on offer, and the pace of each. No other file of the page names a game.
import {
  describeEnv,
  type EnvDescription,
  envIds,
  type EnvOptions,
  make,
  type Maze,
  type MazeFormat,
  PacmanGymError,
  parseMaze,
  type Scene,
} from 'pacman-gym';
import type { Address, GameAddress } from './ui/address.js';

export const DEFAULT_GAME = 'PacMan-Classic-v0';
export const SMALL = 'PacMan-Small-v0';

/** A network shows the most, and Classic is the game that people know. */
export const FIRST_AGENT = 'ppo-classic';
/** The team that one player meets as a level of the default game. */
export const LEARNED_GHOSTS = 'ghosts-classic';

/** What Watch suggests to a newcomer, by the label of its button. A trained agent brings its own game. */
export const HIGHLIGHTS: Record<string, Address<'watch'>> = {
  Arcade: { screen: 'watch', agent: 'ppo-arcade' },
  'Learned ghosts': { screen: 'watch', ghosts: LEARNED_GHOSTS },
  'Unseen maze': { screen: 'watch', agent: 'local-procedural' },
};

export const UNNAMED_MAZE = 'Your maze';

/** The game that a maze of each format was drawn for. */
export const GAME_OF_FORMAT: Record<string, string | undefined> = {
  lvl: 'PacMan-Duel-v0',
  kata: 'PacMan-Kata-v0',
  cells: 'PacMan-Cells-v0',
};

/** A game with everything decided. */
export interface GameChoice {
  readonly id: string;
  readonly options: EnvOptions;
  /** "Level 2". Best scores are stored under it, so it must not change. */
  readonly level: string;
  /** Whether it has a table of best scores. */
  readonly isRanked: boolean;
  /** What `gameAt` finds it by. */
  readonly address: GameAddress;
}

const startLevels = [1, 2, 3, 4, 5].map((startLevel): [string, EnvOptions] => [
  `Level ${startLevel}`,
  startLevel === 1 ? {} : { rules: { startLevel } },
]);

const LEVELS: Record<string, [name: string, options: EnvOptions][] | undefined> = {
  [DEFAULT_GAME]: startLevels,
  [SMALL]: startLevels,
  'PacMan-Procedural-v0': startLevels,
  'PacMan-Arcade-v0': [['20 levels', {}]],
  'PacMan-Duel-v0': [1, 2, 3].map((number) => [
    `Level ${number}`,
    { maze: `duel-${number}`, rules: { startLevel: number } },
  ]),
  'PacMan-Lonely-v0': [
    ['Small board', {}],
    ['Big board', { width: 20, height: 15, pellets: 20 }],
  ],
  'PacMan-Cells-v0': [
    ['Small board', { maze: 'cells-tiny' }],
    ['Big board', { maze: 'cells-big' }],
  ],
};

export const levelNote = ({ id, isRanked }: GameChoice): string =>
  isRanked && LEVELS[id] === startLevels ? 'Later levels have faster ghosts and shorter frights.' : '';

const descriptions = new Map<string, EnvDescription>();

export function describe(id: string): EnvDescription {
  const description = descriptions.get(id) ?? describeEnv(id);
  descriptions.set(id, description);
  return description;
}

/** Stored work may name a user's id that an earlier `pacman-gym --import FILE play` offered. */
export const isOnOffer = (id: string): boolean => envIds().includes(id);

/** "Classic" for PacMan-Classic-v0. */
export const nameOf = (id: string): string => id.replace(/^PacMan-|-v\d+$/g, '');

export const titleOf = ({ id, level }: GameChoice): string => `${nameOf(id)} · ${level}`;

export function levelsOf(id: string): GameChoice[] {
  return (LEVELS[id] ?? [['Level 1', {}]]).map(([level, options]) => ({
    id,
    options,
    level,
    isRanked: true,
    address: { game: id, level },
  }));
}

/** A maze of the user's own as a level of a game. */
export function mazeLevel(id: string, name: string, maze: { text: string; format: MazeFormat }): GameChoice {
  const address = { game: id, level: name, format: maze.format, maze: maze.text };
  return { id, options: { maze }, level: name, isRanked: false, address };
}

/** The game at each of its difficulties, or else as it is. */
export function difficultiesOf(game: GameChoice): GameChoice[] {
  if (describe(game.id).defaults.difficulty === undefined) return [game];
  return (['easy', 'medium', 'hard'] as const).map((difficulty) => ({
    ...game,
    options: { ...game.options, difficulty },
    level: `${game.level}, ${difficulty}`,
    address: { ...game.address, difficulty },
  }));
}

export const allGames = (): GameChoice[] => envIds().flatMap(levelsOf).flatMap(difficultiesOf);

export const isSameGame = (a: GameChoice, b: GameChoice): boolean =>
  titleOf(a) === titleOf(b) && a.address.maze === b.address.maze;

/** The level that an address names, or else its game's first. Its difficulty is still open. */
export function levelAt({ game: id = DEFAULT_GAME, level, maze, format }: GameAddress): GameChoice {
  if (!isOnOffer(id)) throw notOnOffer('game', id, envIds());
  if (maze !== undefined) {
    const parsed = parseMaze(maze, format);
    checkFitsPage(parsed);
    return mazeLevel(id, level ?? UNNAMED_MAZE, { text: maze, format: parsed.format });
  }
  // A link that was cut before its maze must not show another.
  if (format) throw new PacmanGymError('Its maze is missing. Check that the whole link was copied.');
  const levels = levelsOf(id);
  const names = levels.map((game) => game.level);
  if (level !== undefined && !names.includes(level)) throw notOnOffer('level', level, names);
  return levels.find((game) => game.level === level) ?? levels[0];
}

export function gameAt(address: GameAddress): GameChoice {
  const level = levelAt(address);
  const { difficulty = describe(level.id).defaults.difficulty } = address;
  const games = difficultiesOf(level);
  const game = games.find(({ options }) => options.difficulty === difficulty);
  if (game) return game;
  const offered = games.flatMap(({ options }) => options.difficulty ?? []);
  throw notOnOffer('difficulty', String(difficulty), offered);
}

/** The error for a name in a link that this page does not know. */
export function notOnOffer(kind: string, name: string | number, offered: readonly unknown[]): PacmanGymError {
  return new PacmanGymError(`There is no ${kind} "${name}" here. On offer: ${offered.join(', ') || 'none'}.`);
}

/** The level or difficulty after this one, if there is one. */
export function nextAfter(game: GameChoice): GameChoice | undefined {
  const ladder = levelsOf(game.id).flatMap(difficultiesOf);
  const index = ladder.findIndex((rung) => isSameGame(rung, game));
  return index < 0 ? undefined : ladder[index + 1];
}

const TICKS_PER_SECOND: Record<string, number | undefined> = { classic: 7.5, lonely: 22 };

export const ticksPerSecond = (id: string): number => TICKS_PER_SECOND[describe(id).ruleSet] ?? 5;

/** Beyond this a tile is a pixel or two, and a game's history outgrows a tab's memory. */
export const MAX_SIDE = 128;

export function checkFitsPage({ width, height }: Pick<Maze, 'width' | 'height'>): void {
  if (width <= MAX_SIDE && height <= MAX_SIDE) return;
  throw new PacmanGymError(
    `The maze is ${width}x${height}, and the playground shows at most ${MAX_SIDE}x${MAX_SIDE}. Use the command line for it.`,
  );
}

export function startOf({ id, options }: Pick<GameChoice, 'id' | 'options'>): Scene {
  const env = make(id, options);
  env.reset({ seed: 0 });
  return env.scene();
}
