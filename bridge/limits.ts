import { z } from 'zod';
import { record, validate } from '../env/core/validate.js';

export const MEBIBYTE = 2 ** 20;

/** What all clients together may take from one server. */
export interface Limits {
  /** Bytes in one request. */
  readonly messageBytes: number;
  /** A Python process takes one for all its envs. */
  readonly connections: number;
  readonly sessions: number;
  readonly games: number;
  /** Bytes that sessions hold, and replies that wait to be read. */
  readonly memoryBytes: number;
  /** Worker threads, for batches that ask for them and for each client that uses an agent. */
  readonly threads: number;
}

export const DEFAULT_LIMITS: Limits = {
  messageBytes: 16 * MEBIBYTE,
  connections: 1024,
  sessions: 1024,
  games: 65_536,
  memoryBytes: 2048 * MEBIBYTE,
  threads: 16,
};

const limitsSchema = record({
  // ZeroMQ's own handshake has to fit.
  messageBytes: z.int().min(1024),
  connections: z.int().min(1),
  sessions: z.int().min(1),
  games: z.int().min(1),
  memoryBytes: z.int().min(1),
  threads: z.int().min(0),
});

export function resolveLimits(overrides: Partial<Limits> = {}): Limits {
  return validate(limitsSchema, { ...DEFAULT_LIMITS, ...overrides }, 'limit');
}
