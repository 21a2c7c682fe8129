import { PacmanGymError } from '../../env/core/errors.js';
import { withFolderLock } from '../../files/lock.js';
import { checkTrainingOptions } from './options.js';
import { type RunHooks, runTraining } from './run.js';
import { refuseUsedFolder } from './run-folder.js';
import { TRAIN_OPTIONS, type TrainOptions, type TrainResult } from './run-options.js';
import { newStart, resumedStart } from './run-start.js';
import { removeSeeds, trainSeeds } from './seeds.js';
import { holdsSeeds } from './seeds-file.js';

export { TRAIN_OPTIONS, type TrainOptions, type TrainResult };

/** Trains an agent with any of the built-in algorithms. */
export async function train(options: TrainOptions = {}): Promise<TrainResult> {
  checkTrainingOptions(TRAIN_OPTIONS, options);
  return trainWith(options);
}

/** As `train`, for options that have been checked. */
export async function trainWith(options: TrainOptions, hooks: RunHooks = {}): Promise<TrainResult> {
  const { out, resume, overwrite, seeds } = options;
  if (resume && overwrite)
    throw new PacmanGymError('A run cannot be both resumed and overwritten. Choose one.');
  if (out === undefined) {
    if (resume) throw new PacmanGymError('There is no run to resume. Name its folder as `out`.');
    if (seeds !== undefined) return trainSeeds(options, hooks);
    return (await runTraining(newStart(options), options, hooks)).result;
  }
  return withFolderLock(out, async () => {
    if (!resume && !overwrite) refuseUsedFolder(out);
    if (seeds !== undefined || (resume && holdsSeeds(out))) return trainSeeds(options, hooks);
    const start = resume ? resumedStart(out, options) : newStart(options);
    return (await runTraining(start, options, { ...hooks, onChecked: () => removeSeeds(out) })).result;
  });
}
