// TensorBoard's event file: Event messages in protobuf, each framed as a TFRecord.
import crc32c from 'crc-32/crc32c.js';
import protobuf from 'protobufjs';
import type { LoggedMetrics } from './checkpoint.js';
import type { HeldOutMetrics, Metrics } from './training.js';

/** The fields of TensorFlow's event.proto and summary.proto that scalars need. In proto2, a value of 0 is written too. */
const Event = protobuf
  .parse(
    `syntax = "proto2";
    message Event {
      optional double wall_time = 1;
      optional int64 step = 2;
      optional string file_version = 3;
      optional Summary summary = 5;
    }
    message Summary { repeated Value value = 1; }
    message Value { optional string tag = 1; optional float simple_value = 2; }`,
  )
  .root.lookupType('Event');

/** The first record of a file. */
export function eventsHeader(wallTime: number): Buffer {
  return toRecord({ wallTime, fileVersion: 'brain.Event:2' });
}

export function metricsEvent(metrics: LoggedMetrics): Buffer {
  const { stepsPerSecond, losses, heldOut } = metrics;
  const groups = {
    episodes: episodeScalars(metrics),
    heldOut: heldOut ? episodeScalars(heldOut) : {},
    losses,
    speed: { stepsPerSecond },
  };
  const value = Object.entries(groups)
    .flatMap(([group, scalars]) =>
      Object.entries(scalars).map(([name, simpleValue]) => ({ tag: `${group}/${name}`, simpleValue })),
    )
    .filter(({ simpleValue }) => simpleValue !== null);
  return toRecord({ wallTime: metrics.time, step: metrics.steps, summary: { value } });
}

function episodeScalars({ clearRate, meanScore, meanReward, meanSteps }: Metrics | HeldOutMetrics): object {
  return { clearRate, meanScore, meanReward, meanSteps };
}

function toRecord(event: object): Buffer {
  const data = Event.encode(event).finish();
  const length = Buffer.alloc(8);
  length.writeUInt32LE(data.length);
  return Buffer.concat([length, maskedCrc(length), data, maskedCrc(data)]);
}

function maskedCrc(data: Uint8Array): Buffer {
  const crc = crc32c.buf(data);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return masked;
}
