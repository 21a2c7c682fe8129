import { z } from 'zod';
import { PacmanGymError, show } from '../errors.js';
import type { EnvOptions } from '../options.js';
import { parseReplay, type Replay } from '../replay.js';
import { validate } from '../validate.js';
import { type Episode, summarize, type Summary } from './summary.js';

export const RESULTS_FORMAT = 'pacman-gym-results';
const VERSION = 1;

/** What was played, by whom, and how each game went. */
export interface Played {
  name: string;
  envId: string;
  options: EnvOptions;
  seed: number | string;
  /** Episode k was played with the seed `eval/<seed>/<k>`. */
  episodes: Episode[];
  /** The games with the highest and the lowest score. */
  best: Replay;
  worst: Replay;
}

/** One agent's evaluation, as plain JSON. */
export interface Results extends Played, Summary {
  format: typeof RESULTS_FORMAT;
  version: typeof VERSION;
}

export function createResults({ name, envId, options, seed, episodes, best, worst }: Played): Results {
  const summary = summarize(episodes);
  return {
    format: RESULTS_FORMAT,
    version: VERSION,
    name,
    envId,
    options,
    seed,
    ...summary,
    episodes,
    best,
    worst,
  };
}

const count = z.int().nonnegative();
const storedSchema = z.object({
  name: z.string(),
  envId: z.string(),
  options: z.record(z.string(), z.unknown()),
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

function isResults(data: unknown): data is { format: typeof RESULTS_FORMAT; version?: unknown } {
  return typeof data === 'object' && data !== null && 'format' in data && data.format === RESULTS_FORMAT;
}

/** Checks saved results, given as JSON text or as data. The statistics are worked out again from the episodes. */
export function parseResults(source: unknown): Results {
  const data = typeof source === 'string' ? parseJson(source) : source;
  if (!isResults(data)) {
    throw new PacmanGymError('These are not evaluation results. Make some with `pacman-gym eval --save`.');
  }
  if (data.version !== VERSION) {
    throw new PacmanGymError(
      `These results have format version ${show(data.version)}, and this pacman-gym reads version ${VERSION}. ` +
        'Upgrade pacman-gym, or evaluate the agent again.',
    );
  }
  const stored = validate(storedSchema, data, 'results field');
  return createResults({ ...stored, best: parseReplay(stored.best), worst: parseReplay(stored.worst) });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new PacmanGymError(
      `These results are damaged: ${(error as Error).message}. Evaluate the agent again.`,
    );
  }
}
