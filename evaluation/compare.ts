import { mean } from 'simple-statistics';
import { PacmanGymError, show } from '../env/core/errors.js';
import { describeEnv, type EnvOptions } from '../env/index.js';
import { listedMazes } from '../env/mazes/maze-pool.js';
import { poolOf } from './pool.js';
import type { Results } from './results.js';
import { bootstrap, type Interval, probabilityOfImprovement } from './statistics.js';
import { type Episode, isFlawless } from './summary.js';

export interface Estimate {
  value: number;
  ci95: Interval;
}

/** `first` against `second`. A difference is first minus second, and intervals resample the games in pairs. */
export interface Comparison {
  first: string;
  second: string;
  scoreDifference: Estimate;
  clearRateDifference: Estimate;
  flawlessRateDifference: Estimate;
  /** The chance that a game of the first outscores a game of the second, a tie counting half. */
  probabilityOfImprovement: Estimate;
  /** On how many seeds the first scored more, the same, and less. */
  wins: number;
  ties: number;
  losses: number;
}

/** What decides which games were played. */
export type Games = Pick<Results, 'name' | 'envId' | 'options' | 'seed'> & { episodes: { length: number } };

type Pair = readonly [Episode, Episode];

/** These change what an agent sees or is paid, but not the game or its score. */
const VIEW_OPTIONS = ['observation', 'frameStack', 'rewards', 'memoryLimit'];

/** Compares two agents game by game. Results from different games or seeds are refused. */
export function compareResults(first: Results, second: Results): Comparison {
  checkSameGames(first, second);
  const pairs = first.episodes.map((episode, index): Pair => [episode, second.episodes[index]]);
  const statistics = [
    meanDifference((episode) => episode.score),
    meanDifference((episode) => Number(episode.cleared)),
    meanDifference((episode) => Number(isFlawless(episode))),
    (sample: Pair[]) =>
      probabilityOfImprovement(
        sample.map(([ours]) => ours.score),
        sample.map(([, theirs]) => theirs.score),
      ),
  ];
  const [score, clearRate, flawlessRate, improvement] = bootstrap(pairs, statistics).map((ci95, index) => ({
    value: statistics[index](pairs),
    ci95,
  }));
  const outcomes = (sign: number): number =>
    pairs.filter(([a, b]) => Math.sign(a.score - b.score) === sign).length;
  return {
    first: first.name,
    second: second.name,
    scoreDifference: score,
    clearRateDifference: clearRate,
    flawlessRateDifference: flawlessRate,
    probabilityOfImprovement: improvement,
    wins: outcomes(1),
    ties: outcomes(0),
    losses: outcomes(-1),
  };
}

/** Each agent against each later one. */
export function compareAll(all: readonly Results[]): Comparison[] {
  return all.flatMap((first, index) => all.slice(index + 1).map((second) => compareResults(first, second)));
}

function meanDifference(measure: (episode: Episode) => number): (sample: Pair[]) => number {
  return (sample) => mean(sample.map(([ours, theirs]) => measure(ours) - measure(theirs)));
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
  if (first.episodes.length !== second.episodes.length) {
    refuse('number of episodes', first.episodes.length, second.episodes.length);
  }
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

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** One maze has many spellings: its name, or its text with any line ends. */
function drawingsOf(maze: unknown): object[] {
  const { examples } = listedMazes({ maze } as EnvOptions);
  return examples.map((drawing) => ({ ...drawing, warnings: [] }));
}

/** Every option that shapes the game, by its dotted name, so that naming a default changes nothing. */
function gameOptions({ envId, options }: Games): Map<string, unknown> {
  const { defaults } = describeEnv(envId);
  const { rules, ...others } = { ...defaults, ...options };
  return new Map<string, unknown>([
    ...Object.entries(others).filter(([key]) => !VIEW_OPTIONS.includes(key)),
    ...Object.entries({ ...defaults.rules, ...rules }).map(
      ([key, value]) => [`rules.${key}`, value] as const,
    ),
  ]);
}
