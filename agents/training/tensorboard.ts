// TensorBoard's event file: Event messages in protobuf, each framed as a TFRecord.
import crc32c from 'crc-32/crc32c.js';
import type { LoggedMetrics } from './checkpoint.js';

/** Field numbers from TensorFlow's event.proto and summary.proto. */
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2 };

/** The first record of a file. */
export function eventsHeader(time: number): Buffer {
  return frame(double(EVENT.wallTime, time), bytes(EVENT.fileVersion, Buffer.from('brain.Event:2')));
}

export function metricsEvent(metrics: LoggedMetrics): Buffer {
  const { clearRate, meanScore, meanReward, meanSteps, stepsPerSecond, losses } = metrics;
  const groups = {
    episodes: { clearRate, meanScore, meanReward, meanSteps },
    losses,
    speed: { stepsPerSecond },
  };
  const values = Object.entries(groups).flatMap(([group, figures]) =>
    Object.entries(figures).flatMap(([name, value]) =>
      value === null
        ? []
        : bytes(
            SUMMARY.value,
            bytes(VALUE.tag, Buffer.from(`${group}/${name}`)),
            float(VALUE.simpleValue, value),
          ),
    ),
  );
  return frame(
    double(EVENT.wallTime, metrics.time),
    integer(EVENT.step, metrics.steps),
    bytes(EVENT.summary, ...values),
  );
}

function frame(...fields: Buffer[]): Buffer {
  const event = Buffer.concat(fields);
  const length = Buffer.alloc(8);
  length.writeUInt32LE(event.length);
  return Buffer.concat([length, maskedChecksum(length), event, maskedChecksum(event)]);
}

function maskedChecksum(data: Buffer): Buffer {
  const crc = crc32c.buf(data);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return masked;
}

// A field starts with its number and a three-bit code for how its value is stored.

function integer(field: number, value: number): Buffer {
  return Buffer.from([field << 3, ...varint(value)]);
}

function double(field: number, value: number): Buffer {
  const result = Buffer.alloc(9, (field << 3) | 1);
  result.writeDoubleLE(value, 1);
  return result;
}

function bytes(field: number, ...parts: Buffer[]): Buffer {
  const value = Buffer.concat(parts);
  return Buffer.concat([Buffer.from([(field << 3) | 2, ...varint(value.length)]), value]);
}

function float(field: number, value: number): Buffer {
  const result = Buffer.alloc(5, (field << 3) | 5);
  result.writeFloatLE(value, 1);
  return result;
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}
