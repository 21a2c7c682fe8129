// A checkpoint is a line "pacman-gym-checkpoint VERSION SHA-256", a line of JSON, and the bytes of the typed arrays.
import { createHash } from 'node:crypto';
import { PacmanGymError } from '../../env/core/errors.js';
import { refuseNewer } from '../../env/core/stored.js';
import type { HeldOutSettings } from './held-out.js';
import type { Plan } from './plan.js';
import type { Metrics, TrainingState } from './training.js';

const FORMAT = 'pacman-gym-checkpoint';
/** Version 2 may hold the kernels' backend, memory, opponents and self-play, which a reader of version 1 would misread. */
const VERSION = 2;

/** A line of metrics.jsonl. `time` is in seconds since 1970. */
export type LoggedMetrics = Metrics & { readonly time: number };

export interface Checkpoint {
  readonly plan: Plan;
  readonly backend: string;
  /** As the user set them. Checkpoints of release 0.1.0 have none. */
  readonly heldOut?: HeldOutSettings;
  readonly state: TrainingState;
  /** Kept here so that a resumed run can drop the lines that were logged after the checkpoint. */
  readonly history: readonly LoggedMetrics[];
}

const ARRAY_TYPES = { Uint8Array, Int32Array, Float32Array, Float64Array };

/** Stands for a typed array in the JSON. `start` and `end` count the bytes that follow it. */
interface ArrayReference {
  $array: keyof typeof ARRAY_TYPES;
  start: number;
  end: number;
}

const sha256 = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** `v8.serialize` would tie the file to the version of Node that wrote it, and those after. */
export function encodeCheckpoint(checkpoint: Checkpoint): Buffer {
  const arrays: Uint8Array[] = [];
  let end = 0;
  const json = JSON.stringify(checkpoint, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    const { name } = value.constructor;
    if (!(name in ARRAY_TYPES)) throw new Error(`A checkpoint cannot hold a ${name}.`);
    arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return { $array: name, start: end, end: (end += value.byteLength) };
  });
  const body = Buffer.concat([Buffer.from(`${json}\n`), ...arrays]);
  return Buffer.concat([Buffer.from(`${FORMAT} ${VERSION} ${sha256(body)}\n`), body]);
}

export function decodeCheckpoint(bytes: Buffer, path: string): Checkpoint {
  const bodyStart = bytes.subarray(0, 200).indexOf('\n') + 1;
  const [format, version, checksum] = bytes.toString('latin1', 0, bodyStart).trim().split(' ');
  if (format === FORMAT) refuseNewer(path, Number(version), VERSION);
  const body = bytes.subarray(bodyStart);
  if (format !== FORMAT || checksum !== sha256(body)) {
    throw new PacmanGymError(
      `${path} is damaged, so this run cannot resume. Restore a copy, or start a new run.`,
    );
  }
  const jsonEnd = body.indexOf('\n');
  const arrays = body.subarray(jsonEnd + 1);
  return JSON.parse(body.toString('utf8', 0, jsonEnd), (_, value: ArrayReference | null) =>
    // A copy starts on a boundary that suits any type.
    value?.$array
      ? new ARRAY_TYPES[value.$array](new Uint8Array(arrays.subarray(value.start, value.end)).buffer)
      : value,
  ) as Checkpoint;
}
