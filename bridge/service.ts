// The server without its socket: frames in, frames out, and the table of who owns which games.
import { randomUUID } from 'node:crypto';
import { PacmanGymError, show, suggest } from '../env/core/errors.js';
import { envIds } from '../env/index.js';
import type { Limits } from './limits.js';
import {
  type ErrorCode,
  type Fields,
  parseHeader,
  parseRequest,
  RequestError,
  type Reply,
  type Request,
  requestId,
} from './protocol.js';
import { RESULTS_OPERATIONS } from './results.js';
import { makeEvaluationSession } from './sessions/evaluation.js';
import { type Quota, refuseFields, type Session, type SessionFactory } from './sessions/session.js';
import { makeParallelSession, makeSingleSession } from './sessions/single.js';
import { makeVectorSession } from './sessions/vector.js';
import { SMALLEST_COUNTED_BYTES, type UnreadReplies } from './unread-replies.js';

const SESSION_FACTORIES: Readonly<Record<string, SessionFactory>> = {
  make: makeSingleSession,
  makeVec: makeVectorSession,
  makeParallel: makeParallelSession,
  makeEvaluation: makeEvaluationSession,
};

/** Measured on the worst case, a long list of points. */
const HEAP_BYTES_PER_JSON_BYTE = 20;

type Resource = Exclude<keyof Limits, 'messageBytes'>;

interface Entry {
  readonly session: Session;
  lastRequestId: number;
  /** What its parsed options hold, beside its games. */
  readonly optionBytes: number;
  /** What `usage` holds for its games. */
  memoryBytes: number;
  /** Its own arrays that have gone out in a reply, which may be queued after it closes. */
  lent?: readonly ArrayBufferView[];
}

export class Service {
  /** Sessions by client, then by session id, so that no client can name another's. */
  private readonly clients = new Map<string, Map<unknown, Entry>>();
  private readonly usage: Record<Resource, number> = { sessions: 0, games: 0, memoryBytes: 0, threads: 0 };

  constructor(
    private readonly limits: Limits,
    private readonly unread: UnreadReplies,
  ) {}

  /** Every message gets exactly one reply. This never throws. */
  answer(client: string, [first, ...payloads]: readonly Buffer[]): (string | ArrayBufferView)[] {
    let id: number | null = null;
    try {
      const header = parseHeader(first);
      id = requestId(header);
      const request = parseRequest(header, payloads);
      this.checkSize(first.length + (request.payload?.length ?? 0));
      this.checkUnread(client, request.op);
      const { fields, lent = [], frames = [] } = this.perform(client, request);
      const text = JSON.stringify({ id, ...fields });
      // ZeroMQ would copy a string, out of our sight.
      const long = text.length < SMALLEST_COUNTED_BYTES ? [] : [Buffer.from(text)];
      this.unread.add(client, [...long, ...frames]);
      return [long[0] ?? text, ...lent, ...frames];
    } catch (error) {
      return [JSON.stringify({ id, error: describeError(error) })];
    }
  }

  /** Frees the sessions of a client that has gone. */
  closeSessionsOf(client: string): void {
    for (const sessionId of this.clients.get(client)?.keys() ?? []) this.free(client, sessionId);
  }

  close(): void {
    for (const client of this.clients.keys()) this.closeSessionsOf(client);
  }

  private perform(client: string, { id, op, session: sessionId, args, payload }: Request): Reply {
    if (sessionId === undefined) return this.performWithoutSession(client, id, op, args);
    const entry = this.clients.get(client)?.get(sessionId);
    if (!entry) {
      throw new RequestError(
        'session',
        `This connection has no session ${show(sessionId)}: it was closed, the connection broke, ` +
          'or the server was restarted.',
      );
    }
    if (id <= entry.lastRequestId) {
      throw new RequestError(
        'protocol',
        `Request ${id} comes after request ${entry.lastRequestId}. Ids must rise, so that none is applied twice.`,
      );
    }
    entry.lastRequestId = id;

    const { operations } = entry.session;
    if (Object.hasOwn(operations, op)) return this.operate(entry, () => operations[op](args, payload));
    if (op !== 'close') throw unknownOperation(op, 'for this session', [...Object.keys(operations), 'close']);
    refuseFields(args);
    this.free(client, sessionId);
    return {};
  }

  /** A session may grow by what the server has left: a state brings a maze, and a step lengthens the replay. */
  private operate(entry: Entry, operation: () => Reply): Reply {
    entry.session.limitMemory?.(entry.memoryBytes + Math.max(0, this.freeBytes));
    try {
      const reply = operation();
      entry.lent = reply.lent ?? entry.lent;
      return reply;
    } finally {
      this.recordMemory(entry, entry.session.memoryBytes());
    }
  }

  private performWithoutSession(client: string, id: number, op: string, args: Fields): Reply {
    if (Object.hasOwn(SESSION_FACTORIES, op)) return this.open(client, id, SESSION_FACTORIES[op], args);
    if (Object.hasOwn(RESULTS_OPERATIONS, op)) return { fields: RESULTS_OPERATIONS[op](args, this.quota()) };
    const known = ['hello', ...Object.keys(SESSION_FACTORIES), ...Object.keys(RESULTS_OPERATIONS)];
    if (op !== 'hello') throw unknownOperation(op, 'without a session', known);
    refuseFields(args);
    return { fields: { envIds: envIds(), limits: this.limits, usage: this.usage } };
  }

  private open(client: string, id: number, factory: SessionFactory, args: Fields): Reply {
    this.require('sessions', 1);
    const optionBytes = HEAP_BYTES_PER_JSON_BYTE * JSON.stringify(args.options ?? {}).length;
    const session = factory(args, this.quota(optionBytes));
    try {
      // A session may hold a little more than its games, which have checked only their own part.
      this.require('memoryBytes', optionBytes + session.memoryBytes());
    } catch (error) {
      session.close?.();
      throw error;
    }
    const sessionId = randomUUID();
    const sessions = this.clients.get(client) ?? new Map<unknown, Entry>();
    const entry = { session, lastRequestId: id, optionBytes, memoryBytes: 0 };
    this.clients.set(client, sessions.set(sessionId, entry));
    this.account(entry, 1);
    return { fields: { session: sessionId, ...session.description } };
  }

  private quota(takenBytes = 0): Quota {
    this.require('memoryBytes', takenBytes + 1);
    return {
      memoryBytes: this.freeBytes - takenBytes,
      require: (resource, amount) => this.require(resource, amount),
    };
  }

  private free(client: string, sessionId: unknown): void {
    const sessions = this.clients.get(client);
    const entry = sessions?.get(sessionId);
    if (!sessions || !entry) return;
    sessions.delete(sessionId);
    if (sessions.size === 0) this.clients.delete(client);
    this.account(entry, -1);
    this.unread.add(client, entry.lent ?? []);
    entry.session.close?.();
  }

  private account(entry: Entry, sign: 1 | -1): void {
    const { games, threads = 0 } = entry.session;
    this.usage.sessions += sign;
    this.usage.games += sign * games;
    this.usage.threads += sign * threads;
    this.usage.memoryBytes += sign * entry.optionBytes;
    this.recordMemory(entry, sign > 0 ? entry.session.memoryBytes() : 0);
  }

  private recordMemory(entry: Entry, bytes: number): void {
    this.usage.memoryBytes += bytes - entry.memoryBytes;
    entry.memoryBytes = bytes;
  }

  private get freeBytes(): number {
    return this.limits.memoryBytes - this.usage.memoryBytes - this.unread.bytes;
  }

  /** While unread replies fill the memory, the clients that do read theirs can still step. */
  private checkUnread(client: string, op: string): void {
    if (this.unread.bytes === 0 || this.freeBytes > 0 || op === 'hello' || op === 'close') return;
    if ((op === 'step' || op === 'reset') && !this.unread.clients.has(client)) return;
    throw new RequestError(
      'limit',
      `The server's memory is full, with ${this.unread.bytes} bytes of replies that clients have not read. ` +
        'Read each large reply before asking for the next, or start "pacman-gym serve" with a higher --max-memory.',
    );
  }

  private require(resource: Resource, amount: number): void {
    const isMemory = resource === 'memoryBytes';
    const [used, limit] = [this.usage[resource] + (isMemory ? this.unread.bytes : 0), this.limits[resource]];
    if (used + amount <= limit) return;
    const noun = isMemory ? 'bytes of memory' : resource;
    throw new RequestError(
      'limit',
      `The server allows ${limit} ${noun} and ${used} are in use, so it has no room for ${amount} more. ` +
        'Close some envs, ask for less, or start "pacman-gym serve" with a higher limit.',
    );
  }

  /** ZeroMQ limits each frame, and not their sum. */
  private checkSize(bytes: number): void {
    if (bytes <= this.limits.messageBytes) return;
    throw new RequestError(
      'limit',
      `The request has ${bytes} bytes, and the limit is ${this.limits.messageBytes}.`,
    );
  }
}

function unknownOperation(op: string, where: string, choices: readonly string[]): RequestError {
  return new RequestError('protocol', `There is no operation ${show(op)} ${where}. ${suggest(op, choices)}`);
}

function describeError(error: unknown): { code: ErrorCode; message: string } {
  if (error instanceof RequestError) return { code: error.code, message: error.message };
  if (error instanceof PacmanGymError) return { code: 'input', message: error.message };
  console.error(error);
  return { code: 'internal', message: `The server failed (${String(error)}). Its stderr has the details.` };
}
