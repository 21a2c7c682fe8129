import { z } from 'zod';
import { type Replay, parseReplay } from '../env/api/replay.js';
import { POOL_OPTIONS } from '../env/config/catalog.js';
import type { EnvOptions } from '../env/config/options.js';
import { PacmanGymError } from '../env/core/errors.js';
import { FORMATS, fieldsOf, refuseNewer } from '../env/core/stored.js';
import { validate } from '../env/core/validate.js';
import { type Pool, poolOf } from './pool.js';
import type { Matrix } from './statistics.js';
import { type Episode, MEASURES, summarize, type Summary } from './summary.js';

/** Version 2 added `runs` and `ghosts`. Results without them are still written as version 1, which every release reads. */
const VERSION = 2;

/** Who steered the ghosts. Where two teams both have a `fingerprint`, it tells them apart, and else their names do. */
export interface Team {
  name: string;
  fingerprint?: string;
}

export const TEAM_FIELDS = { name: z.string(), fingerprint: z.string().optional() };

/** What was played, by whom, and how each game went. */
export interface Played {
  name: string;
  envId: string;
  options: EnvOptions;
  seed: number | string;
  /** Absent where the ghosts followed their own minds. */
  ghosts?: Team;
  /** Only for an entrant of several training runs. */
  runs?: readonly { name: string }[];
  /** Episode k was played with the seed `eval/<seed>/<k>`. Several runs' episodes follow one another, run by run. */
  episodes: Episode[];
  /** The games with the highest and the lowest score: of a longer one, its first million steps. */
  best: Replay;
  worst: Replay;
}

/** How one of several training runs did. */
export type RunSummary = { name: string } & Record<keyof typeof MEASURES, number>;

/** One agent's evaluation, as plain JSON. */
export interface Results extends Played, Summary {
  format: 'pacman-gym-results';
  version: number;
  /** The pool of generated mazes that was played: 'test' is the held-out one. Null for a game without pools. */
  pool: Pool | null;
  runs?: RunSummary[];
}

export const episodesPerRun = ({
  episodes,
  runs,
}: {
  episodes: { length: number };
  runs?: { length: number };
}): number => episodes.length / (runs?.length ?? 1);

export function episodesByRun(played: Played): Matrix<Episode> {
  const count = episodesPerRun(played);
  return Array.from({ length: played.runs?.length ?? 1 }, (_, run) =>
    played.episodes.slice(run * count, (run + 1) * count),
  );
}

export function createResults(played: Played): Results {
  const { name, envId, options, seed, ghosts, episodes, best, worst } = played;
  const byRun = episodesByRun(played);
  const runs = played.runs?.map(({ name }, run) => ({
    name,
    clearRate: MEASURES.clearRate(byRun[run]),
    flawlessRate: MEASURES.flawlessRate(byRun[run]),
    meanScore: MEASURES.meanScore(byRun[run]),
    iqm: MEASURES.iqm(byRun[run]),
  }));
  const header = { format: FORMATS.results, version: runs || ghosts ? VERSION : 1, name, envId, options };
  return {
    ...header,
    pool: poolOf(envId, options),
    seed,
    ...(ghosts && { ghosts }),
    ...summarize(byRun),
    ...(runs && { runs }),
    episodes,
    best,
    worst,
  };
}

const count = z.int().nonnegative();
const storedSchema = z.object({
  version: z.literal([1, VERSION]),
  name: z.string(),
  envId: z.string(),
  options: z.looseObject({
    split: POOL_OPTIONS.split.optional(),
    variants: z.array(z.looseObject({})).optional(),
  }),
  seed: z.union([count, z.string()]),
  ghosts: z.object(TEAM_FIELDS).optional(),
  runs: z
    .array(z.object({ name: z.string() }))
    .min(2)
    .optional(),
  episodes: z
    .array(
      z.object({
        score: z.number(),
        reward: z.number(),
        steps: count,
        level: count.optional(),
        cleared: z.boolean(),
        truncated: z.boolean(),
        mazeId: z.int(),
        variantId: count.optional(),
        deaths: z.array(z.object({ ghost: count, x: count, y: count })),
      }),
    )
    .min(1),
  best: z.looseObject({}),
  worst: z.looseObject({}),
});

/** Checks saved results, given as JSON text or as data. The statistics are worked out again from the episodes. */
export function parseResults(source: unknown): Results {
  const damaged = (reason: string): string =>
    `These results are damaged: ${reason}. Evaluate the agent again.`;
  const data = fieldsOf(source, damaged);
  if (data.format !== FORMATS.results) {
    throw new PacmanGymError('These are not evaluation results. Make some with `pacman-gym eval --save`.');
  }
  refuseNewer('This results file', data.version, VERSION);
  const stored = validate(storedSchema, data, 'results field');
  if (!Number.isInteger(episodesPerRun(stored)))
    throw new PacmanGymError(damaged('their runs have unequal numbers of episodes'));
  return createResults({ ...stored, best: parseReplay(stored.best), worst: parseReplay(stored.worst) });
}
