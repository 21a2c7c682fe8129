import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { writeAtomically } from '../../files/write.js';
import { type AgentFile, formatAgentFile } from './agent-file.js';
import { type Checkpoint, decodeCheckpoint, encodeCheckpoint, type LoggedMetrics } from './checkpoint.js';
import { drawLearningCurve } from './curve.js';
import { SAVED_MODEL } from './saved-model.js';
import { eventsHeader, metricsEvent } from './tensorboard.js';

export const RUN_FILES = {
  agent: 'agent.json',
  checkpoint: 'checkpoint.bin',
  model: 'model.json',
  weights: 'weights.bin',
  metrics: 'metrics.jsonl',
  events: 'events.out.tfevents.pacman-gym',
  curve: 'curve.svg',
  owner: '.owner',
};

/** An atomic write that is killed leaves the file's name with a number added. */
function isLeftover(name: string): boolean {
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
  const taken = names.find((name) => name !== RUN_FILES.owner && Object.values(RUN_FILES).includes(name));
  if (!taken) return;
  throw new PacmanGymError(
    names.includes(RUN_FILES.checkpoint)
      ? `${folder} already holds a run. Add --resume to go on with it, or --overwrite to replace it, or choose another --out.`
      : `${folder} already holds ${taken}. Add --overwrite to replace it, or choose another --out.`,
  );
}

/** The files of one training run. Each is whole at every moment, but for the last line of the two logs. */
export class RunFolder {
  private readonly token = randomUUID();
  private readonly history: LoggedMetrics[];

  /** Takes over the folder, and puts its files as they were at this checkpoint. Other files are left alone. */
  constructor(
    readonly path: string,
    checkpoint: Checkpoint,
    agent: AgentFile,
  ) {
    mkdirSync(path, { recursive: true });
    for (const name of readdirSync(path).filter(isLeftover)) rmSync(join(path, name), { force: true });
    this.history = [...checkpoint.history];
    this.write('owner', this.token);
    this.save(checkpoint, agent);
    this.write('metrics', this.history.map(toLine).join(''));
    this.write('events', Buffer.concat([eventsHeader(Date.now() / 1000), ...this.history.map(metricsEvent)]));
  }

  log(metrics: LoggedMetrics): void {
    this.checkOwner();
    this.history.push(metrics);
    appendFileSync(this.pathOf('metrics'), toLine(metrics));
    appendFileSync(this.pathOf('events'), metricsEvent(metrics));
  }

  /** The checkpoint goes first, since all the rest can be made from it. */
  save(run: Omit<Checkpoint, 'history'>, agent: AgentFile): void {
    this.checkOwner();
    this.write('checkpoint', encodeCheckpoint({ ...run, history: this.history }));
    this.write('agent', formatAgentFile(agent));
    this.saveTfjsModel(agent);
    const { algo, env, seed } = run.plan;
    this.write('curve', drawLearningCurve(`${algo} on ${env}, seed ${seed}`, this.history));
  }

  /** A network is also saved as the pair of files that `tf.loadLayersModel` reads. */
  private saveTfjsModel({ policy, ...about }: AgentFile): void {
    const network = z.looseObject({ model: SAVED_MODEL }).safeParse(policy);
    if (!network.success) {
      // A run that this one replaced may have left them.
      for (const file of ['model', 'weights'] as const) rmSync(this.pathOf(file), { force: true });
      return;
    }
    const { model, ...settings } = network.data;
    const modelJson = {
      format: 'layers-model',
      generatedBy: 'pacman-gym',
      modelTopology: model.modelTopology,
      weightsManifest: [{ paths: [RUN_FILES.weights], weights: model.weightSpecs }],
      userDefinedMetadata: { pacmanGym: { ...about, ...settings } },
    };
    this.write('weights', Buffer.from(model.weightData, 'base64'));
    this.write('model', JSON.stringify(modelJson));
  }

  /** The newest run in a folder owns it and an older one stops. A lock would outlive a killed process. */
  private checkOwner(): void {
    if (readFileSync(this.pathOf('owner'), 'utf8') === this.token) return;
    throw new PacmanGymError(`Another training run has taken over ${this.path}, so this one has stopped.`);
  }

  private write(file: keyof typeof RUN_FILES, contents: string | Buffer): void {
    writeAtomically(this.pathOf(file), contents);
  }

  private pathOf(file: keyof typeof RUN_FILES): string {
    return join(this.path, RUN_FILES[file]);
  }
}

function toLine({ losses, ...metrics }: LoggedMetrics): string {
  return `${JSON.stringify({ ...metrics, ...losses })}\n`;
}
