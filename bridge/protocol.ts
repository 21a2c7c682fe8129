// The shape of messages. docs/protocol.md describes them for people who write a client.
import { z } from 'zod';
import type { EnvOptions } from '../env/config/options.js';
import { PacmanGymError, show } from '../env/core/errors.js';

const PROTOCOL_VERSION = 1;

/** `input` covers every `PacmanGymError` that the games raise. `internal` is a bug in the server. */
export type ErrorCode = 'protocol' | 'session' | 'limit' | 'input' | 'cancelled' | 'internal';

export class RequestError extends PacmanGymError {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** An error as a reply has it. */
export function describeError(error: unknown): { code: ErrorCode; message: string } {
  if (error instanceof RequestError) return { code: error.code, message: error.message };
  if (error instanceof PacmanGymError) return { code: 'input', message: error.message };
  console.error(error);
  return { code: 'internal', message: `The server failed (${String(error)}). Its stderr has the details.` };
}

export type Fields = Record<string, unknown>;

/** What an operation answers: the header's fields, then raw arrays. */
export interface Reply {
  readonly fields?: object;
  /** The session's own arrays, which its next step rewrites. They go first. */
  readonly lent?: readonly ArrayBufferView[];
  /** Arrays made for this reply. */
  readonly frames?: readonly ArrayBufferView[];
  /** Where the client is likely to post its next step. */
  readonly mailbox?: WatchedMailbox;
}

/** What the server does with a session's mailbox between requests. */
export interface WatchedMailbox {
  readonly hasStep: boolean;
  /** False if the client has to ask for the reply. */
  play(): boolean;
  startWatching(): void;
  stopWatching(): void;
}

/** What an operation gives in place of a reply where an agent is to be asked. The client's planner then answers. */
export interface ActionsJob {
  readonly kind: 'actions';
  readonly agent: string;
  readonly env: string;
  /** The options that decide how the games go on. The agent brings its own observation. */
  readonly options: EnvOptions;
  readonly players: readonly string[];
  readonly count: number;
  /** The games that have not ended. */
  readonly playing: readonly number[];
  readonly snapshot: Uint8Array;
}

export interface Request {
  readonly id: number;
  readonly op: string;
  readonly session: unknown;
  /** The header's other fields, not yet checked. */
  readonly args: Fields;
  readonly payload: Uint8Array | undefined;
}

/** JSON numbers lose precision above 2^53, so a large integer travels as its digits. */
export const seedSchema = z.union(
  [
    z.number(),
    z.string().max(1000, 'A seed has at most 1,000 characters'),
    z.strictObject({ digits: z.string().regex(/^\d{1,1000}$/) }).transform(({ digits }) => BigInt(digits)),
  ],
  { error: 'A seed is a non-negative integer, a string, or {"digits": "..."} for a large integer' },
);

export function parseHeader(frame: Buffer): Fields {
  let header: unknown;
  try {
    header = JSON.parse(frame.toString());
  } catch {
    // Refused below, like JSON of the wrong kind.
  }
  if (typeof header === 'object' && header !== null && !Array.isArray(header)) return header as Fields;
  throw new RequestError('protocol', 'The first frame must be a JSON object. Use a DEALER socket.');
}

/** The id that the reply repeats, or null where the request has no usable one. */
export function requestId({ id }: Fields): number | null {
  return typeof id === 'number' && Number.isSafeInteger(id) && id >= 0 ? id : null;
}

export function parseRequest(header: Fields, payloads: readonly Uint8Array[]): Request {
  const { v, id: givenId, op, session, ...args } = header;
  if (v !== PROTOCOL_VERSION) {
    throw new RequestError(
      'protocol',
      `This server speaks protocol version ${PROTOCOL_VERSION}, and the request has "v": ${show(v)}. ` +
        'Install the same release of pacman-gym on both sides.',
    );
  }
  const id = requestId(header);
  if (id === null)
    throw new RequestError('protocol', `"id" must be a non-negative integer, not ${show(givenId)}.`);
  if (typeof op !== 'string') throw new RequestError('protocol', `"op" must be a string, not ${show(op)}.`);
  if (payloads.length > 1) {
    throw new RequestError('protocol', `A request has one or two frames, not ${payloads.length + 1}.`);
  }
  return { id, op, session, args, payload: payloads[0] };
}

export function requirePayload(payload: Uint8Array | undefined, holding: string): Uint8Array {
  if (payload) return payload;
  throw new RequestError('protocol', `This request needs a second frame that holds ${holding}.`);
}
