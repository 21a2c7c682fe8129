// The server without its socket: frames in, frames out, and the table of who owns which games.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { show, suggest } from '../env/core/errors.js';
import { envIds } from '../env/index.js';
import { EXPERT_OPERATIONS, type Job } from './experts/jobs.js';
import { Planner } from './experts/planner.js';
import type { Limits } from './limits.js';
import {
  describeError,
  type Fields,
  parseHeader,
  parseRequest,
  RequestError,
  type Reply,
  type Request,
  requestId,
  type WatchedMailbox,
} from './protocol.js';
import { RESULTS_OPERATIONS } from './results.js';
import { makeBenchmarkSession } from './sessions/benchmark.js';
import { makeEvaluationSession } from './sessions/evaluation.js';
import { fieldReader, refuseFields, type Session, type SessionFactory } from './sessions/session.js';
import { makeParallelSession, makeSingleSession } from './sessions/single.js';
import { makeParallelVectorSession, makeVectorSession } from './sessions/vector.js';
import { SMALLEST_COUNTED_BYTES, type UnreadReplies } from './unread-replies.js';
import { HEAP_BYTES_PER_JSON_BYTE, Usage } from './usage.js';

const SESSION_FACTORIES: Readonly<Record<string, SessionFactory>> = {
  make: makeSingleSession,
  makeVec: makeVectorSession,
  makeParallel: makeParallelSession,
  makeParallelVec: makeParallelVectorSession,
  makeEvaluation: makeEvaluationSession,
  makeBenchmarkRun: makeBenchmarkSession,
};

const readCancel = fieldReader({ request: z.int() });

export type Message = (string | ArrayBufferView)[];

interface Entry {
  readonly session: Session;
  readonly firstRequestId: number;
  lastRequestId: number;
  /** What its parsed options hold, beside its games. */
  readonly optionBytes: number;
  /** What `usage` holds for its games. */
  memoryBytes: number;
  /** Its own arrays that have gone out in a reply, which may be queued after it closes. */
  lent?: readonly ArrayBufferView[];
}

export class Service {
  /** The mailbox that the latest request stepped from, if it did. */
  mailbox?: WatchedMailbox;
  /** Sessions by client, then by session id, so that no client can name another's. */
  private readonly clients = new Map<string, Map<unknown, Entry>>();
  private readonly planners = new Map<string, Planner>();
  private readonly usage: Usage;

  constructor(
    private readonly limits: Limits,
    private readonly unread: UnreadReplies,
  ) {
    this.usage = new Usage(limits, unread);
  }

  /** Every message gets exactly one reply, which for a planner's job comes later. This never throws. */
  answer(client: string, [first, ...payloads]: readonly Buffer[]): Message | Promise<Message> {
    let id: number | null = null;
    this.mailbox = undefined;
    const refuse = (error: unknown): Message => [JSON.stringify({ id, error: describeError(error) })];
    try {
      const header = parseHeader(first);
      id = requestId(header);
      const request = parseRequest(header, payloads);
      this.checkSize(first.length + (request.payload?.length ?? 0));
      this.checkUnread(client, request.op);
      const outcome = this.perform(client, request);
      if (!('kind' in outcome)) return this.pack(client, request.id, outcome);
      return this.plan(client, request.id, outcome).then(
        (reply) => this.pack(client, request.id, reply),
        refuse,
      );
    } catch (error) {
      return refuse(error);
    }
  }

  /** Frees all that a client holds, once it has gone. */
  closeSessionsOf(client: string): void {
    this.planners.get(client)?.cancelAll();
    this.planners.delete(client);
    for (const sessionId of this.clients.get(client)?.keys() ?? []) this.free(client, sessionId);
  }

  close(): void {
    for (const client of [...this.clients.keys(), ...this.planners.keys()]) this.closeSessionsOf(client);
  }

  private pack(client: string, id: number, { fields, lent = [], frames = [] }: Reply): Message {
    const text = JSON.stringify({ id, ...fields });
    // ZeroMQ would copy a string, out of our sight.
    const long = text.length < SMALLEST_COUNTED_BYTES ? [] : [Buffer.from(text)];
    this.unread.add(client, [...long, ...frames]);
    return [long[0] ?? text, ...lent, ...frames];
  }

  private perform(client: string, request: Request): Reply | Job {
    const { id, op, session: sessionId, args, payload } = request;
    if (sessionId === undefined) return this.performWithoutSession(client, request);
    const entry = this.entryOf(client, sessionId);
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

  private entryOf(client: string, sessionId: unknown): Entry {
    const entry = this.clients.get(client)?.get(sessionId);
    if (entry) return entry;
    throw new RequestError(
      'session',
      `This connection has no session ${show(sessionId)}: it was closed, the connection broke, ` +
        'or the server was restarted.',
    );
  }

  /** A session may grow by what the server has left: a state brings a maze, and a step lengthens the replay. */
  private operate(entry: Entry, operation: () => Reply | Job): Reply | Job {
    entry.session.limitMemory?.(entry.memoryBytes + Math.max(0, this.usage.freeBytes));
    try {
      const outcome = operation();
      if ('lent' in outcome) entry.lent = outcome.lent;
      if ('mailbox' in outcome) this.mailbox = outcome.mailbox;
      return outcome;
    } finally {
      this.account(entry);
    }
  }

  private performWithoutSession(client: string, { id, op, args, payload }: Request): Reply | Job {
    if (Object.hasOwn(SESSION_FACTORIES, op)) return this.open(client, id, SESSION_FACTORIES[op], args);
    if (Object.hasOwn(EXPERT_OPERATIONS, op)) return EXPERT_OPERATIONS[op](args, payload);
    if (Object.hasOwn(RESULTS_OPERATIONS, op))
      return { fields: RESULTS_OPERATIONS[op](args, this.usage.quota()) };
    if (op === 'cancel') return this.cancel(client, readCancel(args).request);
    if (op !== 'hello') {
      const known = [SESSION_FACTORIES, EXPERT_OPERATIONS, RESULTS_OPERATIONS].flatMap(Object.keys);
      throw unknownOperation(op, 'without a session', ['hello', 'cancel', ...known]);
    }
    refuseFields(args);
    return { fields: { envIds: envIds(), limits: this.limits, usage: this.usage.total } };
  }

  private open(client: string, id: number, factory: SessionFactory, args: Fields): Reply {
    this.usage.require('sessions', 1);
    const optionBytes = HEAP_BYTES_PER_JSON_BYTE * JSON.stringify(args.options ?? {}).length;
    const session = factory(
      args,
      this.usage.quota(optionBytes),
      (other) => this.entryOf(client, other).session,
    );
    try {
      // A session may hold a little more than its games, which have checked only their own part.
      this.usage.require('memoryBytes', optionBytes + session.memoryBytes());
    } catch (error) {
      session.close?.();
      throw error;
    }
    const sessionId = randomUUID();
    const sessions = this.clients.get(client) ?? new Map<unknown, Entry>();
    const entry = { session, firstRequestId: id, lastRequestId: id, optionBytes, memoryBytes: 0 };
    this.clients.set(client, sessions.set(sessionId, entry));
    this.account(entry);
    return { fields: { session: sessionId, ...session.description } };
  }

  private plan(client: string, id: number, job: Job): Promise<Reply> {
    const planner = this.planners.get(client) ?? new Planner(this.usage);
    this.planners.set(client, planner);
    return planner.run(id, job);
  }

  /** A planner's thread is slow to start, so it stays until its client closes its last session, or goes. */
  private dismissPlanner(client: string): void {
    const planner = this.planners.get(client);
    if (!planner || planner.isNeeded || this.clients.has(client)) return;
    planner.cancelAll();
    this.planners.delete(client);
  }

  /** Undoes a request that its client has given up: the session that it made, or the job that it started. */
  private cancel(client: string, id: number): Reply {
    this.planners.get(client)?.cancel(id);
    for (const [sessionId, { firstRequestId }] of this.clients.get(client) ?? [])
      if (firstRequestId === id) this.free(client, sessionId);
    return {};
  }

  private free(client: string, sessionId: unknown): void {
    const sessions = this.clients.get(client);
    const entry = sessions?.get(sessionId);
    if (!sessions || !entry) return;
    sessions.delete(sessionId);
    if (sessions.size === 0) this.clients.delete(client);
    this.usage.release(entry);
    this.unread.add(client, entry.lent ?? []);
    entry.session.close?.();
    this.dismissPlanner(client);
  }

  private account(entry: Entry): void {
    const { games, threads } = entry.session;
    entry.memoryBytes = entry.session.memoryBytes();
    this.usage.hold(entry, {
      sessions: 1,
      games,
      threads,
      memoryBytes: entry.optionBytes + entry.memoryBytes,
    });
  }

  /** While unread replies fill the memory, the clients that do read theirs can still step. */
  private checkUnread(client: string, op: string): void {
    if (this.unread.bytes === 0 || this.usage.freeBytes > 0 || ['hello', 'close', 'cancel'].includes(op))
      return;
    if (['step', 'stepMailbox', 'reset'].includes(op) && !this.unread.clients.has(client)) return;
    throw new RequestError(
      'limit',
      `The server's memory is full, with ${this.unread.bytes} bytes of replies that clients have not read. ` +
        'Read each large reply before asking for the next, or start "pacman-gym serve" with a higher --max-memory.',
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
