// A checkpoint is one line of text, "pacman-gym-checkpoint VERSION SHA-256", then Node's serialisation of the run.
import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { PacmanGymError } from '../../env/errors.js';
import type { Plan } from './plan.js';
import type { Metrics, TrainingState } from './training.js';

const FORMAT = 'pacman-gym-checkpoint';
const VERSION = 1;

/** A line of metrics.jsonl. `time` is in seconds since 1970. */
export type LoggedMetrics = Metrics & { readonly time: number };

export interface Checkpoint {
  readonly plan: Plan;
  readonly backend: string;
  readonly state: TrainingState;
  /** Kept here so that a resumed run can drop the lines that were logged after the checkpoint. */
  readonly history: readonly LoggedMetrics[];
}

const digest = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

export function encodeCheckpoint(checkpoint: Checkpoint): Buffer {
  const body = serialize(checkpoint);
  return Buffer.concat([Buffer.from(`${FORMAT} ${VERSION} ${digest(body)}\n`), body]);
}

export function decodeCheckpoint(bytes: Buffer, path: string): Checkpoint {
  const bodyStart = bytes.subarray(0, 200).indexOf('\n') + 1;
  const [format, version, checksum] = bytes.toString('latin1', 0, bodyStart).trim().split(' ');
  if (format === FORMAT && Number(version) > VERSION) {
    throw new PacmanGymError(
      `${path} has the newer format ${Number(version)}, and this pacman-gym reads format ${VERSION}. Upgrade pacman-gym.`,
    );
  }
  const body = bytes.subarray(bodyStart);
  if (format !== FORMAT || checksum !== digest(body)) {
    throw new PacmanGymError(
      `${path} is damaged, so this run cannot resume. Restore a copy, or start a new run.`,
    );
  }
  return deserialize(body) as Checkpoint;
}
