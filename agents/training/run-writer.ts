import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { appendAtomically, writeTogether } from '../../files/write.js';
import { type AgentFile, formatAgentFile } from './agent-file.js';
import { type Checkpoint, encodeCheckpoint, type LoggedMetrics } from './checkpoint.js';
import { drawLearningCurve } from './curve.js';
import { describePlan } from './plan.js';
import { isTemporaryFile, RUN_FILES } from './run-folder.js';
import { isNetwork } from './saved-model.js';
import { eventsHeader, metricsEvent } from './tensorboard.js';

type Contents = Partial<Record<keyof typeof RUN_FILES, string | Uint8Array>>;

/** Writes the files of one training run. The caller holds the folder's lock. */
export class RunWriter {
  constructor(private readonly folder: string) {}

  /** Puts the folder's files as they were at this checkpoint. Other files are left alone. */
  begin(checkpoint: Checkpoint, agent: AgentFile, team?: AgentFile): void {
    for (const name of readdirSync(this.folder).filter(isTemporaryFile)) rmSync(join(this.folder, name));
    const { history } = checkpoint;
    const contents: Contents = {
      ...contentsOf(checkpoint, agent, team),
      metrics: history.map(toLine).join(''),
      events: Buffer.concat([eventsHeader(Date.now() / 1000), ...history.map(metricsEvent)]),
    };
    this.write(contents);
    // A run that this one replaced may have left them.
    for (const file of ['model', 'weights', 'ghosts'] as const)
      if (!contents[file]) rmSync(this.pathOf(file), { force: true });
  }

  log(metrics: LoggedMetrics): void {
    appendAtomically(this.pathOf('metrics'), toLine(metrics));
    appendAtomically(this.pathOf('events'), metricsEvent(metrics));
  }

  save(checkpoint: Checkpoint, agent: AgentFile, team?: AgentFile): void {
    this.write(contentsOf(checkpoint, agent, team));
  }

  private write(files: Contents): void {
    writeTogether(Object.entries(files).map(([file, contents]) => ({ path: this.pathOf(file), contents })));
  }

  private pathOf(file: string): string {
    return join(this.folder, RUN_FILES[file as keyof Contents]);
  }
}

/** The checkpoint goes first, since all the rest can be made from it. */
function contentsOf(checkpoint: Checkpoint, agent: AgentFile, team?: AgentFile): Contents {
  const { plan } = checkpoint;
  return {
    checkpoint: encodeCheckpoint(checkpoint),
    agent: formatAgentFile(agent),
    ...(team && { ghosts: formatAgentFile(team) }),
    ...tfjsFilesOf(agent),
    curve: drawLearningCurve(`${describePlan(plan)}, seed ${plan.seed}`, [checkpoint.history]),
  };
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

function toLine({ losses, heldOut, ...metrics }: LoggedMetrics): string {
  // The line has the steps already.
  return `${JSON.stringify({ ...metrics, ...losses, heldOut: heldOut && { ...heldOut, steps: undefined } })}\n`;
}
