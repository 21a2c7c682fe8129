// `seeds`: one plan trained on several seeds. Each is an ordinary run, in a folder of its own under `out`.
import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { PacmanGymError } from '../../env/core/errors.js';
import { withFolderLock } from '../../files/lock.js';
import { writeAtomically } from '../../files/write.js';
import { openTrainedAgent } from '../load.js';
import { formatAgentFile } from './agent-file.js';
import { drawLearningCurve } from './curve.js';
import { heldOutSettings } from './held-out.js';
import { describePlan } from './plan.js';
import { type FinishedRun, type RunHooks, type RunStart, type RunStatus, runTraining } from './run.js';
import {
  holdsCheckpoint,
  readCheckpoint,
  refuseUsedFolder,
  removeRunFiles,
  RUN_FILES,
} from './run-folder.js';
import type { TrainOptions, TrainResult } from './run-options.js';
import { newStart, resumedStart } from './run-start.js';
import { formatSeedsFile, holdsSeeds, readSeedsFile } from './seeds-file.js';

export async function trainSeeds(options: TrainOptions, hooks: RunHooks): Promise<TrainResult> {
  const { out, resume, signal } = options;
  const { first, count, finished } =
    out !== undefined && resume
      ? resumeSeeds(out, options)
      : { first: newStart(options), count: options.seeds ?? 1, finished: 0 };
  const seeds = seedsFrom(first.plan.seed, count);
  const folder = out === undefined ? undefined : new SeedsFolder(out, seeds, finished);
  // Runs that have yet to begin take the first one's settings.
  const shared = { ...options, ...heldOutSettings(options, first.saved?.heldOut) };
  if (shared.evalEpisodes === 0) delete shared.evalEvery;

  const runs: FinishedRun[] = [];
  let { plan } = first;
  for (const [index, { seed, name }] of seeds.entries()) {
    const onChecked = async (status: RunStatus): Promise<void> => {
      // From here on it has the learner's defaults filled in.
      plan = status.plan;
      if (index === 0 && !resume) await folder?.begin(first, options);
      if (status.metrics.progress < 1) folder?.setFinished(index);
    };
    const runOut = out && join(out, name);
    const train = (): Promise<FinishedRun> => {
      const saved = runOut && resume && holdsCheckpoint(runOut) ? readCheckpoint(runOut) : undefined;
      const start = { plan: { ...plan, seed }, saved, from: first.from };
      return runTraining(start, { ...shared, out: runOut }, { ...hooks, onChecked });
    };
    const run = await (runOut ? withFolderLock(runOut, train) : train());
    runs.push(run);
    if (run.result.interrupted) break;
    folder?.finish(runs, describePlan(plan));
    if (signal?.aborted) break;
  }

  const results = runs.map(({ result }) => result);
  const last = results[results.length - 1];
  return { ...last, out, interrupted: last.interrupted || runs.length < count, runs: results };
}

/** Integers count up. A word is followed by word-1, word-2 and so on, and its folders are named by their place. */
function seedsFrom(first: string, count: number): { seed: string; name: string }[] {
  return Array.from({ length: count }, (_, index) => {
    if (!/^(0|[1-9]\d{0,14})$/.test(first))
      return { seed: index === 0 ? first : `${first}-${index}`, name: `seed-${index}` };
    const seed = String(Number(first) + index);
    return { seed, name: `seed-${seed}` };
  });
}

/** The first run is trained first, so its checkpoint holds the latest plan of them all. */
function resumeSeeds(
  out: string,
  options: TrainOptions,
): { first: RunStart; count: number; finished: number } {
  const refuse = (reason: string): never => {
    throw new PacmanGymError(`${out} ${reason}. Leave that out, or start a new run.`);
  };
  if (!holdsSeeds(out)) {
    readCheckpoint(out);
    refuse('holds a single run, so it cannot resume with several seeds');
  }
  const { runs, finished } = readSeedsFile(out);
  const { seeds: count = runs.length } = options;
  if (count < runs.length) refuse(`began with ${runs.length} seeds, so it cannot resume with ${count}`);

  const { plan, saved } = resumedStart(join(out, runs[0]), options);
  const [before, now] = [saved.plan.budget, plan.budget];
  if (now.unit !== before.unit || now.amount < before.amount)
    refuse(
      `gives each run ${before.amount} ${before.unit}. With ${now.amount} ${now.unit} they would differ`,
    );
  const from = plan.from === undefined ? undefined : openTrainedAgent(join(out, RUN_FILES.from));
  return { first: { plan, saved, from }, count, finished };
}

/** The files that lie beside the runs' folders. */
class SeedsFolder {
  private readonly runs: string[];

  constructor(
    private readonly path: string,
    seeds: readonly { name: string }[],
    private finished: number,
  ) {
    this.runs = seeds.map(({ name }) => name);
  }

  /** Clears the way for all the runs now, since a resumed one goes on with whatever checkpoint it finds. */
  async begin({ from }: RunStart, { overwrite }: TrainOptions): Promise<void> {
    const [first, ...others] = this.runs.map((run) => join(this.path, run));
    if (!overwrite) for (const run of [first, ...others]) refuseUsedFolder(run);
    await removeSeeds(this.path, first);
    for (const run of others) await removeRun(run);
    for (const folder of [first, this.path]) removeRunFiles(folder);
    // Later runs need it, whatever has become of the original by then.
    if (from) this.write(RUN_FILES.from, formatAgentFile(from));
  }

  setFinished(count: number): void {
    this.finished = count;
    this.write(RUN_FILES.seeds, formatSeedsFile({ runs: this.runs, finished: count }));
  }

  /** `runs` are those that have finished so far. */
  finish(runs: readonly FinishedRun[], title: string): void {
    const histories = runs.map(({ history }) => history);
    const seeds = runs.length === 1 ? '1 seed' : `${runs.length} seeds`;
    this.write(RUN_FILES.curve, drawLearningCurve(`${title}, ${seeds}`, histories));
    this.setFinished(Math.max(this.finished, runs.length));
  }

  private write(name: string, text: string): void {
    writeAtomically(join(this.path, name), text);
  }
}

/** Removes the runs of a folder that `--seeds` made, if it is one. `locked` is a run that the caller is about to replace. */
export async function removeSeeds(folder: string, locked?: string): Promise<void> {
  if (!holdsSeeds(folder)) return;
  const runs = readSeedsFile(folder).runs.map((run) => join(folder, run));
  for (const run of runs) if (run !== locked) await removeRun(run);
  removeRunFiles(folder);
}

/** A folder that holds other files stays, with them. */
async function removeRun(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  await withFolderLock(folder, async () => removeRunFiles(folder));
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}
