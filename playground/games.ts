// The games and levels on offer, and the pace of each. No other file of the page names a game.
import {
  describeEnv,
  type EnvDescription,
  envIds,
  type EnvOptions,
  make,
  type Maze,
  PacmanGymError,
  type Scene,
} from 'pacman-gym';

export const DEFAULT_GAME = 'PacMan-Classic-v0';
export const SMALL = 'PacMan-Small-v0';

/** A network shows the most, and Classic is the game that people know. */
export const FIRST_AGENT = 'ppo-classic';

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
}

const startLevels = [1, 2, 3, 4, 5].map((startLevel): [string, EnvOptions] => [
  `Level ${startLevel}`,
  startLevel === 1 ? {} : { rules: { startLevel } },
]);

const LEVELS: Record<string, [name: string, options: EnvOptions][] | undefined> = {
  [DEFAULT_GAME]: startLevels,
  [SMALL]: startLevels,
  'PacMan-Procedural-v0': startLevels,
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

/** "Classic" for PacMan-Classic-v0. */
export const nameOf = (id: string): string => id.replace(/^PacMan-|-v\d+$/g, '');

export const titleOf = ({ id, level }: GameChoice): string => `${nameOf(id)} · ${level}`;

export function levelsOf(id: string): GameChoice[] {
  return (LEVELS[id] ?? [['Level 1', {}]]).map(([level, options]) => ({
    id,
    options,
    level,
    isRanked: true,
  }));
}

/** The game at each of its difficulties, or else as it is. */
export function difficultiesOf(game: GameChoice): GameChoice[] {
  if (describe(game.id).defaults.difficulty === undefined) return [game];
  return (['easy', 'medium', 'hard'] as const).map((difficulty) => ({
    ...game,
    options: { ...game.options, difficulty },
    level: `${game.level}, ${difficulty}`,
  }));
}

export const allGames = (): GameChoice[] => envIds().flatMap(levelsOf).flatMap(difficultiesOf);

/** The level or difficulty after this one, if there is one. */
export function nextAfter(game: GameChoice): GameChoice | undefined {
  const ladder = levelsOf(game.id).flatMap(difficultiesOf);
  const index = ladder.findIndex(({ level }) => level === game.level);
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
