// seeds.json marks a folder that `--seeds` made, and lists the runs in it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { fieldsOf, refuseNewer } from '../../env/core/stored.js';
import { readText } from '../../files/read.js';
import { RUN_FILES } from './run-folder.js';

const FORMAT = 'pacman-gym-seeds';
const VERSION = 1;

const SEEDS_FILE = z.object({
  /** The runs' folders, in the order of training. */
  runs: z.array(z.string().regex(/^seed-\d+$/)).min(1),
  /** How many of them have used their budget. */
  finished: z.int().min(0),
});
export type SeedsFile = z.output<typeof SEEDS_FILE>;

export const holdsSeeds = (folder: string): boolean => existsSync(join(folder, RUN_FILES.seeds));

export function formatSeedsFile(file: SeedsFile): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...file })}\n`;
}

export function readSeedsFile(folder: string): SeedsFile {
  const path = join(folder, RUN_FILES.seeds);
  const damaged = (): string => `${path} is damaged, or is not ours. Restore a copy, or move it away.`;
  const { format, version, ...fields } = fieldsOf(readText(path), damaged);
  if (format === FORMAT) refuseNewer(path, version, VERSION);
  const { data } = SEEDS_FILE.safeParse(fields);
  if (format !== FORMAT || !data) throw new PacmanGymError(damaged());
  return data;
}

/** The runs of a folder that `--seeds` made, or nothing for any other path. Half-trained ones would skew a result. */
export function runsOfSeeds(folder: string): string[] | undefined {
  if (!holdsSeeds(folder)) return undefined;
  const { runs, finished } = readSeedsFile(folder);
  if (finished >= runs.length) return runs.map((run) => join(folder, run));
  throw new PacmanGymError(
    `Only ${finished} of the ${runs.length} runs in ${folder} have finished training. ` +
      `Finish them with "pacman-gym train --resume", or name one run, such as ${join(folder, runs[0])}.`,
  );
}
