import stringifySorted from 'safe-stable-stringify';
import { without } from '../env/config/options.js';
import { OWN_ENVS } from '../env/config/own-envs.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { describeEnv, type EnvOptions } from '../env/index.js';
import { listedMazes } from '../env/mazes/maze-pool.js';
import { poolOf } from './pool.js';
import { episodesByRun, episodesPerRun, type Results, type Team } from './results.js';
import { bootstrap, type Interval, probabilityOfImprovement } from './statistics.js';
import { type Episode, MEASURES, scoresOf } from './summary.js';

export interface Estimate {
  value: number;
  ci95: Interval;
}

/** `first` against `second`. A difference is first minus second, and intervals resample the games in pairs, and each side's training runs. */
export interface Comparison {
  first: string;
  second: string;
  /** The team that both met. Absent for the built-in ghosts. */
  ghosts?: string;
  scoreDifference: Estimate;
  iqmDifference: Estimate;
  clearRateDifference: Estimate;
  flawlessRateDifference: Estimate;
  /** The chance that a game of the first outscores a game of the second, a tie counting half. */
  probabilityOfImprovement: Estimate;
  /** In how many episodes the first scored more, the same, and less. Several runs count by their mean. */
  wins: number;
  ties: number;
  losses: number;
}

/** What decides which games were played. */
export type Games = Pick<Results, 'name' | 'envId' | 'options' | 'seed' | 'runs'> & {
  episodes: { length: number };
};

/** These change what an agent sees or is paid, but not the game or its score. */
const VIEW_OPTIONS = ['observation', 'frameStack', 'rewards', 'memoryLimit'];

/** Compares two agents game by game. Results from different games, seeds or ghosts are refused. */
export function compareResults(first: Results, second: Results): Comparison {
  checkSameGames(first, second);
  checkSameGhosts(first, second);
  const entrants = [first, second].map(episodesByRun);
  const statistics = [
    ...[MEASURES.meanScore, MEASURES.clearRate, MEASURES.flawlessRate, MEASURES.iqm].map(
      (measure) => (ours: Episode[], theirs: Episode[]) => measure(ours) - measure(theirs),
    ),
    (ours: Episode[], theirs: Episode[]) => probabilityOfImprovement(scoresOf(ours), scoresOf(theirs)),
  ];
  const [score, clearRate, flawlessRate, iqm, improvement] = bootstrap(entrants, statistics).map(
    (ci95, index) => ({
      value: statistics[index](first.episodes, second.episodes),
      ci95,
    }),
  );
  const [ours, theirs] = entrants.map((runs) =>
    runs[0].map((_, k) => MEASURES.meanScore(runs.map((run) => run[k]))),
  );
  const outcomes = (sign: number): number =>
    ours.filter((own, k) => Math.sign(own - theirs[k]) === sign).length;
  return {
    first: first.name,
    second: second.name,
    ...(first.ghosts && { ghosts: first.ghosts.name }),
    scoreDifference: score,
    iqmDifference: iqm,
    clearRateDifference: clearRate,
    flawlessRateDifference: flawlessRate,
    probabilityOfImprovement: improvement,
    wins: outcomes(1),
    ties: outcomes(0),
    losses: outcomes(-1),
  };
}

/** Each agent against each later one that met the same ghosts. */
export function compareAll(all: readonly Results[]): Comparison[] {
  return all.flatMap((first, index) =>
    all
      .slice(index + 1)
      .filter((second) => isSameTeam(first.ghosts, second.ghosts))
      .map((second) => compareResults(first, second)),
  );
}

/** What the ghosts that follow their own minds are called, wherever a team can be named. */
export const BUILT_IN_GHOSTS = 'built-in';

export const teamName = (team?: Team): string => team?.name ?? BUILT_IN_GHOSTS;

export function isSameTeam(first?: Team, second?: Team): boolean {
  if (!first || !second) return first === second;
  return (
    first.fingerprint === second.fingerprint &&
    (first.fingerprint !== undefined || first.name === second.name)
  );
}

export function checkSameGhosts(first: Results, second: Results): void {
  if (isSameTeam(first.ghosts, second.ghosts)) return;
  const [ours, theirs] = [first, second].map(({ ghosts }) => show(teamName(ghosts)));
  throw new PacmanGymError(
    `${show(first.name)} and ${show(second.name)} cannot be compared: they met different ghosts ` +
      `(${ours === theirs ? `two teams called ${ours}` : `${ours} and ${theirs}`}). Evaluate both against the same ghosts.`,
  );
}

export function checkSameGames(first: Games, second: Games): void {
  const refuse = (what: string, ours: unknown, theirs: unknown): never => {
    throw new PacmanGymError(
      `${show(first.name)} and ${show(second.name)} cannot be compared: they differ in ${what} ` +
        `(${show(ours)} and ${show(theirs)}). Evaluate both with the same game, seed and number of episodes.`,
    );
  };
  if (first.envId !== second.envId) refuse('game', first.envId, second.envId);
  if (String(first.seed) !== String(second.seed)) refuse('seed', first.seed, second.seed);
  const counts = [first, second].map(episodesPerRun);
  if (counts[0] !== counts[1]) refuse('number of episodes', counts[0], counts[1]);
  const pools = [first, second].map(({ envId, options }) => poolOf(envId, options));
  if (pools[0] && pools[1] && pools[0] !== pools[1])
    refuse('the pool of mazes, or "split"', pools[0], pools[1]);
  const [ours, theirs] = [first, second].map(gameOptions);
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const [a, b] = [ours.get(key), theirs.get(key)];
    if (!isSame(a, b) && !(key === 'maze' && a && b && isSame(drawingsOf(a), drawingsOf(b))))
      refuse(`the option ${show(key)}`, a ?? 'not set', b ?? 'not set');
  }
}

const isSame = (a: unknown, b: unknown): boolean => stringifySorted(a) === stringifySorted(b);

/** One maze has many spellings: its name, or its text with any line ends. */
function drawingsOf(maze: unknown): object[] {
  const { examples } = listedMazes({ maze } as EnvOptions);
  return examples.map((drawing) => ({ ...drawing, warnings: [] }));
}

/** Every option that shapes the game, by its dotted name, so that naming a default changes nothing. */
function gameOptions({ envId, options }: Games): Map<string, unknown> {
  // The options of a user's id hold what it was registered with at the time, which may since have changed.
  const { defaults } = describeEnv(OWN_ENVS.get(envId)?.base ?? envId);
  const { rules, variants, ...others } = without({ ...defaults, ...options }, VIEW_OPTIONS);
  return new Map<string, unknown>([
    ...Object.entries(others),
    ['variants', variants?.map((variant) => without(variant, VIEW_OPTIONS))],
    ...Object.entries({ ...defaults.rules, ...rules }).map(
      ([key, value]) => [`rules.${key}`, value] as const,
    ),
  ]);
}
