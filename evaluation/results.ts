import { z } from 'zod';
import { type Replay, parseReplay } from '../env/api/replay.js';
import { POOL_OPTIONS } from '../env/config/catalog.js';
import type { EnvOptions } from '../env/config/options.js';
import { PacmanGymError } from '../env/core/errors.js';
import { FORMATS, fieldsOf, refuseNewer } from '../env/core/stored.js';
import { validate } from '../env/core/validate.js';
import { type Pool, poolOf } from './pool.js';
import { type Episode, summarize, type Summary } from './summary.js';

const VERSION = 1;

/** What was played, by whom, and how each game went. */
export interface Played {
  name: string;
  envId: string;
  options: EnvOptions;
  seed: number | string;
  /** Episode k was played with the seed `eval/<seed>/<k>`. */
  episodes: Episode[];
  /** The games with the highest and the lowest score: of a longer one, its first million steps. */
  best: Replay;
  worst: Replay;
}

/** One agent's evaluation, as plain JSON. */
export interface Results extends Played, Summary {
  format: 'pacman-gym-results';
  version: number;
  /** The pool of generated mazes that was played: 'test' is the held-out one. Null for a game without pools. */
  pool: Pool | null;
}

export function createResults({ name, envId, options, seed, episodes, best, worst }: Played): Results {
  const header = { format: FORMATS.results, version: VERSION, name, envId, options };
  return { ...header, pool: poolOf(envId, options), seed, ...summarize(episodes), episodes, best, worst };
}

const count = z.int().nonnegative();
const storedSchema = z.object({
  version: z.literal(VERSION),
  name: z.string(),
  envId: z.string(),
  options: z.looseObject({ split: POOL_OPTIONS.split.optional() }),
  seed: z.union([count, z.string()]),
  episodes: z
    .array(
      z.object({
        score: z.number(),
        reward: z.number(),
        steps: count,
        cleared: z.boolean(),
        truncated: z.boolean(),
        mazeId: z.int(),
        deaths: z.array(z.object({ ghost: count, x: count, y: count })),
      }),
    )
    .min(1),
  best: z.looseObject({}),
  worst: z.looseObject({}),
});

/** Checks saved results, given as JSON text or as data. The statistics are worked out again from the episodes. */
export function parseResults(source: unknown): Results {
  const data = fieldsOf(
    source,
    (reason) => `These results are damaged: ${reason}. Evaluate the agent again.`,
  );
  if (data.format !== FORMATS.results) {
    throw new PacmanGymError('These are not evaluation results. Make some with `pacman-gym eval --save`.');
  }
  refuseNewer('This results file', data.version, VERSION);
  const stored = validate(storedSchema, data, 'results field');
  return createResults({ ...stored, best: parseReplay(stored.best), worst: parseReplay(stored.worst) });
}
