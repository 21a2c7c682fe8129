// A benchmark's result file: one entrant's runs on some of the tasks.
import crc32 from 'crc-32';
import stringifySorted from 'safe-stable-stringify';
import { z } from 'zod';
import { COMMON_OPTIONS } from '../../env/config/options.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { fieldsOf, refuseNewer } from '../../env/core/stored.js';
import { record, validate } from '../../env/core/validate.js';
import { ENCODED_ACTIONS } from './actions.js';
import { TASK_NAMES, taskNamed } from './tasks.js';

const FORMAT = 'pacman-gym-benchmark';
const VERSION = 1;

export interface EpisodeRecord {
  seed: string;
  /** In the game's points. */
  score: number;
  actions: string;
}

export interface RunRecord {
  seed: number;
  /** The training steps that were counted. */
  steps: number;
  frameStack: number;
  seesState: boolean;
  episodes: EpisodeRecord[];
  checksum: number;
}

export interface TaskRecord {
  task: string;
  /** The game that was evaluated. */
  envId: string;
  options: object;
  /** How the entrant was trained, in its author's words. */
  notes: string;
  runs: RunRecord[];
}

export interface Submission {
  format: typeof FORMAT;
  version: number;
  name: string;
  tasks: TaskRecord[];
}

export const FRAME_STACK = COMMON_OPTIONS.frameStack;
const NAME = z.string().regex(/^\P{Cc}{1,100}$/u, 'Expected one line of 1 to 100 characters');
const NOTES = z.string().max(2000);

const EPISODE_RECORD = record({
  seed: z.string(),
  score: z.int(),
  actions: z.string().regex(ENCODED_ACTIONS, 'Expected letters from A to x'),
});

export const RUN_RECORD = record({
  seed: z.int(),
  steps: z.int().nonnegative(),
  frameStack: FRAME_STACK,
  seesState: z.boolean(),
  episodes: z.array(EPISODE_RECORD),
  checksum: z.int(),
});

const TASK_RECORD = record({
  task: z.string(),
  envId: z.string(),
  options: z.looseObject({}),
  notes: NOTES,
  runs: z.array(RUN_RECORD),
});

const SUBMISSION = record({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  name: NAME,
  tasks: z.array(TASK_RECORD).min(1).max(100),
});

/** It notices the edits that playing again cannot, such as a turn into a wall for a no-op. It is no signature. */
export function withChecksum(run: Omit<RunRecord, 'checksum'>): RunRecord {
  return { ...run, checksum: crc32.str(stringifySorted({ ...run, checksum: undefined }) as string) >>> 0 };
}

/** Checks the form of a result file, given as JSON text or as data. `verifySubmission` checks its games. */
export function parseSubmission(source: unknown): Submission {
  const data = fieldsOf(source, (reason) => `It is not valid JSON (${reason}). Is the file whole?`);
  if (data.format !== FORMAT)
    throw new PacmanGymError('It is not a benchmark result. `pacman-gym benchmark run` makes one.');
  refuseNewer('It', data.version, VERSION);
  return validate(SUBMISSION, data, 'result field');
}

export const formatSubmission = (submission: Submission): string => `${JSON.stringify(submission)}\n`;

/** Who is entering what. */
export interface Entry {
  /** The entrant's name in tables. */
  readonly name: string;
  /** Default: all of them. */
  readonly tasks?: readonly string[];
  /** How it was trained, in up to 2,000 characters. */
  readonly notes?: string;
  /** Replaces those of the tasks that the file has already. Without it, they are refused. */
  readonly overwrite?: boolean;
}

export const ENTRY_FIELDS = {
  name: NAME,
  tasks: z.array(z.string()).min(1).optional(),
  notes: NOTES.optional(),
  overwrite: z.boolean().optional(),
};

/** Reads a file that an entry is to be added to, and refuses one that would lose by it. */
export function parseEarlier(text: string, { name, tasks = TASK_NAMES, overwrite }: Entry): Submission {
  const earlier = parseSubmission(text);
  if (earlier.name !== name) {
    throw new PacmanGymError(
      `It holds the results of ${show(earlier.name)}, not of ${show(name)}. Give that name, or another file.`,
    );
  }
  const held = tasks.filter((task) => earlier.tasks.some((result) => result.task === task));
  if (held.length === 0 || overwrite) return earlier;
  throw new PacmanGymError(
    `It has results for ${held.join(', ')} already. Run only the other tasks, give another file, or overwrite them.`,
  );
}

/** `earlier` with one more task's runs, which take the place of any that it had for that task. */
export function addTask(
  earlier: Submission | undefined,
  { name, notes = '' }: Entry,
  task: string,
  runs: RunRecord[],
): Submission {
  const { envId, testOptions } = taskNamed(task);
  const others = earlier?.tasks.filter((result) => result.task !== task) ?? [];
  const added = { task, envId, options: structuredClone(testOptions), notes, runs };
  return parseSubmission({ format: FORMAT, version: VERSION, name, tasks: [...others, added] });
}
