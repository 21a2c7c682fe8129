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
import { makeEvaluationSession } from './sessions/evaluation.js';
import { refuseFields, type Session, type SessionFactory } from './sessions/session.js';
import { makeParallelSession, makeSingleSession } from './sessions/single.js';
import { makeVectorSession } from './sessions/vector.js';

const SESSION_FACTORIES: Readonly<Record<string, SessionFactory>> = {
  make: makeSingleSession,
  makeVec: makeVectorSession,
  makeParallel: makeParallelSession,
  makeEvaluation: makeEvaluationSession,
};

type Resource = Exclude<keyof Limits, 'messageBytes'>;

interface Entry {
  readonly session: Session;
  lastRequestId: number;
}

export class Service {
  /** Sessions by client, then by session id, so that no client can name another's. */
  private readonly clients = new Map<string, Map<unknown, Entry>>();
  private readonly usage: Record<Resource, number> = { sessions: 0, games: 0, memoryBytes: 0, threads: 0 };

  constructor(private readonly limits: Limits) {}

  /** Every message gets exactly one reply. This never throws. */
  answer(client: string, [first, ...payloads]: readonly Buffer[]): (string | ArrayBufferView)[] {
    let id: number | null = null;
    try {
      const header = parseHeader(first);
      id = requestId(header);
      const request = parseRequest(header, payloads);
      this.checkSize(first.length + (request.payload?.length ?? 0));
      const { fields, frames = [] } = this.perform(client, request);
      return [JSON.stringify({ id, ...fields }), ...frames];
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
    if (Object.hasOwn(operations, op)) return operations[op](args, payload);
    if (op !== 'close') throw unknownOperation(op, 'for this session', [...Object.keys(operations), 'close']);
    refuseFields(args);
    this.free(client, sessionId);
    return {};
  }

  private performWithoutSession(client: string, id: number, op: string, args: Fields): Reply {
    if (Object.hasOwn(SESSION_FACTORIES, op)) return this.open(client, id, SESSION_FACTORIES[op], args);
    if (op !== 'hello')
      throw unknownOperation(op, 'without a session', ['hello', ...Object.keys(SESSION_FACTORIES)]);
    refuseFields(args);
    return { fields: { envIds: envIds(), limits: this.limits, usage: this.usage } };
  }

  private open(client: string, id: number, factory: SessionFactory, args: Fields): Reply {
    this.require('sessions', 1);
    this.require('memoryBytes', 1);
    const session = factory(args, {
      memoryBytes: this.limits.memoryBytes - this.usage.memoryBytes,
      require: (resource, amount) => this.require(resource, amount),
    });
    const sessionId = randomUUID();
    const sessions = this.clients.get(client) ?? new Map<unknown, Entry>();
    this.clients.set(client, sessions.set(sessionId, { session, lastRequestId: id }));
    this.account(session, 1);
    return { fields: { session: sessionId, ...session.description } };
  }

  private free(client: string, sessionId: unknown): void {
    const sessions = this.clients.get(client);
    const session = sessions?.get(sessionId)?.session;
    if (!sessions || !session) return;
    sessions.delete(sessionId);
    if (sessions.size === 0) this.clients.delete(client);
    this.account(session, -1);
    session.close?.();
  }

  private account({ games, memoryBytes, threads = 0 }: Session, sign: 1 | -1): void {
    this.usage.sessions += sign;
    this.usage.games += sign * games;
    this.usage.memoryBytes += sign * memoryBytes;
    this.usage.threads += sign * threads;
  }

  private require(resource: Resource, amount: number): void {
    const [used, limit] = [this.usage[resource], this.limits[resource]];
    if (used + amount <= limit) return;
    const noun = resource === 'memoryBytes' ? 'bytes of memory' : resource;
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
