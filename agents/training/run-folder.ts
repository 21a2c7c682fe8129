import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PacmanGymError } from '../../env/core/errors.js';
import { appendAtomically, writeTogether } from '../../files/write.js';
import { type AgentFile, formatAgentFile } from './agent-file.js';
import { type Checkpoint, decodeCheckpoint, encodeCheckpoint, type LoggedMetrics } from './checkpoint.js';
import { drawLearningCurve } from './curve.js';
import { isNetwork } from './saved-model.js';
import { eventsHeader, metricsEvent } from './tensorboard.js';

export const RUN_FILES = {
  agent: 'agent.json',
  checkpoint: 'checkpoint.bin',
  model: 'model.json',
  weights: 'weights.bin',
  metrics: 'metrics.jsonl',
  events: 'events.out.tfevents.pacman-gym',
  curve: 'curve.svg',
};

/** An atomic write that is killed leaves the file's name with a number added. */
function isTemporaryFile(name: string): boolean {
  return Object.values(RUN_FILES).some(
    (file) => name.startsWith(file) && /^\.\d+$/.test(name.slice(file.length)),
  );
}

/** Creates the first of `parent/name-1`, `parent/name-2` and so on that is free. */
export function createNewFolder(parent: string, name: string): string {
  mkdirSync(parent, { recursive: true });
  for (let count = 1; ; count++) {
    const path = join(parent, `${name}-${count}`);
    try {
      mkdirSync(path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** The run in `parent` that was saved last. */
export function findLatestRun(parent: string): string {
  const savedAt = (run: string): number => statSync(join(run, RUN_FILES.checkpoint)).mtimeMs;
  const [latest] = (existsSync(parent) ? readdirSync(parent) : [])
    .map((name) => join(parent, name))
    .filter((run) => existsSync(join(run, RUN_FILES.checkpoint)))
    .sort((a, b) => savedAt(b) - savedAt(a));
  if (!latest)
    throw new PacmanGymError(`There is no run in ${parent} to resume. Name its folder with --out.`);
  return latest;
}

export function readCheckpoint(folder: string): Checkpoint {
  const path = join(folder, RUN_FILES.checkpoint);
  if (!existsSync(path)) {
    throw new PacmanGymError(
      `There is no checkpoint in ${folder}. Check the path, or leave out --resume to start.`,
    );
  }
  return decodeCheckpoint(readFileSync(path), path);
}

export function refuseUsedFolder(folder: string): void {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const taken = names.find((name) => Object.values(RUN_FILES).includes(name));
  if (!taken) return;
  throw new PacmanGymError(
    names.includes(RUN_FILES.checkpoint)
      ? `${folder} already holds a run. Add --resume to go on with it, or --overwrite to replace it, or choose another --out.`
      : `${folder} already holds ${taken}. Add --overwrite to replace it, or choose another --out.`,
  );
}

type Contents = Partial<Record<keyof typeof RUN_FILES, string | Uint8Array>>;

/** Writes the files of one training run. The caller holds the folder's lock. */
export class RunFolder {
  private readonly history: LoggedMetrics[];

  /** Puts the folder's files as they were at this checkpoint. Other files are left alone. */
  constructor(
    readonly path: string,
    checkpoint: Checkpoint,
    agent: AgentFile,
  ) {
    for (const name of readdirSync(path).filter(isTemporaryFile)) rmSync(join(path, name), { force: true });
    this.history = [...checkpoint.history];
    const contents: Contents = {
      ...this.contentsOf(checkpoint, agent),
      metrics: this.history.map(toLine).join(''),
      events: Buffer.concat([eventsHeader(Date.now() / 1000), ...this.history.map(metricsEvent)]),
    };
    this.write(contents);
    // A run that this one replaced may have left them.
    if (!contents.model) for (const file of ['model', 'weights']) rmSync(this.pathOf(file), { force: true });
  }

  log(metrics: LoggedMetrics): void {
    this.history.push(metrics);
    appendAtomically(this.pathOf('metrics'), toLine(metrics));
    appendAtomically(this.pathOf('events'), metricsEvent(metrics));
  }

  save(run: Omit<Checkpoint, 'history'>, agent: AgentFile): void {
    this.write(this.contentsOf(run, agent));
  }

  /** The checkpoint goes first, since all the rest can be made from it. */
  private contentsOf(run: Omit<Checkpoint, 'history'>, agent: AgentFile): Contents {
    const { algo, env, seed } = run.plan;
    return {
      checkpoint: encodeCheckpoint({ ...run, history: this.history }),
      agent: formatAgentFile(agent),
      ...tfjsFilesOf(agent),
      curve: drawLearningCurve(`${algo} on ${env}, seed ${seed}`, this.history),
    };
  }

  private write(files: Contents): void {
    writeTogether(Object.entries(files).map(([file, contents]) => ({ path: this.pathOf(file), contents })));
  }

  private pathOf(file: string): string {
    return join(this.path, RUN_FILES[file as keyof Contents]);
  }
}

/** A network is also saved as the pair of files that `tf.loadLayersModel` reads. */
function tfjsFilesOf({ policy, ...about }: AgentFile): Contents {
  if (!isNetwork(policy)) return {};
  const { model, ...settings } = policy;
  return {
    weights: Buffer.from(model.weightData, 'base64'),
    model: JSON.stringify({
      format: 'layers-model',
      generatedBy: 'pacman-gym',
      modelTopology: model.modelTopology,
      weightsManifest: [{ paths: [RUN_FILES.weights], weights: model.weightSpecs }],
      userDefinedMetadata: { pacmanGym: { ...about, ...settings } },
    }),
  };
}

function toLine({ losses, ...metrics }: LoggedMetrics): string {
  return `${JSON.stringify({ ...metrics, ...losses })}\n`;
}
