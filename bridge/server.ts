// The socket side of the server: one ROUTER, which takes its clients' requests in turn.
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { Context, type MessageLike, Router } from 'zeromq';
import { PacmanGymError } from '../env/core/errors.js';
import { guard } from './admission.js';
import { type CurveSettings, encrypt } from './curve.js';
import { type Claim, checkExposure, claimEndpoint, claimPrivateEndpoint, parseEndpoint } from './endpoint.js';
import { type Limits, resolveLimits } from './limits.js';
import type { WatchedMailbox } from './protocol.js';
import { type Message, Service } from './service.js';
import { UnreadReplies } from './unread-replies.js';
import type { BusyWait } from './busy-wait.js';

/** A client that never reads can have this many replies queued. One more ends its sessions. */
const QUEUED_REPLIES = 128;
/** A connection's requests past these wait in the client's own memory. */
const QUEUED_REQUESTS = 8;
/** While requests keep coming the event loop never runs, and signals and new clients' handshakes need it. */
const MAX_BLOCKING_MS = 20;

export interface ServeOptions {
  /** `tcp://HOST:PORT` or `ipc://PATH`. By default, a new address that only this machine can reach. */
  readonly bind?: string;
  /** Encrypts the traffic and admits only listed clients. Any address but loopback and ipc needs it. */
  readonly curve?: CurveSettings;
  readonly limits?: Partial<Limits>;
  /** @internal For a server with one client, which waits on it. */
  readonly busyWait?: BusyWait;
}

export interface Server {
  /** What clients connect to, with any `*` port filled in. */
  readonly address: string;
  /** Ends every session and removes the socket file. Calling it again does nothing. */
  close(): Promise<void>;
}

class ClientRouter extends Router {
  /** Asks for an empty message whenever a client disconnects. zeromq.js has no name for ZMQ_ROUTER_NOTIFY. */
  reportDisconnects(): void {
    const [ROUTER_NOTIFY, NOTIFY_DISCONNECT] = [97, 2];
    this.setInt32Option(ROUTER_NOTIFY, NOTIFY_DISCONNECT);
  }
}

/** Serves games over ZeroMQ until it is closed. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  const { bind, curve, limits: overrides, busyWait } = options;
  const limits = resolveLimits(overrides);
  const endpoint = bind === undefined ? undefined : parseEndpoint(bind);
  if (endpoint) checkExposure(endpoint, curve !== undefined);

  const claim = endpoint ? await claimEndpoint(endpoint) : claimPrivateEndpoint();
  const router = createRouter(limits, claim.address.includes('['));
  let zapHandler: { close(): void } | undefined;
  const release = (): void => {
    router.close();
    zapHandler?.close();
    claim.release();
  };
  try {
    if (curve) encrypt(router, curve);
    zapHandler = await guard(router, limits.connections, curve?.allowedKeys);
    await listen(router, claim);
  } catch (error) {
    release();
    throw error;
  }

  const unread = new UnreadReplies(limits.memoryBytes);
  const service = new Service(limits, unread);
  const answering = answerRequests(router, service, unread, busyWait).finally(() => service.close());
  return {
    address: router.lastEndpoint ?? claim.address,
    close() {
      if (!router.closed) release();
      return answering;
    },
  };
}

function createRouter(limits: Limits, ipv6: boolean): Router {
  const router = new ClientRouter({
    // ZAP is one to a context, so each server has its own.
    context: new Context({ blocky: false }),
    linger: 0,
    // Together these make a reply that cannot be delivered fail at once.
    mandatory: true,
    sendTimeout: 0,
    sendHighWaterMark: QUEUED_REPLIES,
    receiveHighWaterMark: QUEUED_REQUESTS,
    maxMessageSize: limits.messageBytes,
    backlog: 1024,
    ipv6,
    // The kernel answers these for a client that is paused in a debugger, so only a lost machine fails them.
    tcpKeepalive: 1,
    tcpKeepaliveIdle: 30,
    tcpKeepaliveInterval: 10,
    tcpKeepaliveCount: 3,
  });
  router.reportDisconnects();
  return router;
}

async function listen(router: Router, claim: Claim): Promise<void> {
  try {
    await router.bind(claim.address);
  } catch (error) {
    throw new PacmanGymError(
      `Cannot listen on ${claim.address}: ${(error as Error).message}. ` +
        'Give an IP address of this machine and a free port, or the port * to have one picked.',
    );
  }
  claim.secure();
}

async function answerRequests(
  router: Router,
  service: Service,
  unread: UnreadReplies,
  busyWait?: BusyWait,
): Promise<void> {
  const hasRequest = (): boolean => router.closed || router.readable;
  const deliver = async (routingId: Buffer, reply: Message): Promise<void> => {
    try {
      await router.send([routingId, ...(reply as MessageLike[])]);
    } catch {
      service.closeSessionsOf(routingId.toString('latin1'));
    }
  };
  let yieldedAt = performance.now();
  const shareEventLoop = async (): Promise<void> => {
    if (performance.now() - yieldedAt < MAX_BLOCKING_MS) return;
    await yieldToEventLoop();
    yieldedAt = performance.now();
  };
  /** Plays a mailbox's steps until a request comes, or the client pauses. */
  const watch = async (mailbox: WatchedMailbox, askedAt: number): Promise<void> => {
    const hasWork = (): boolean => mailbox.hasStep || hasRequest();
    do {
      await shareEventLoop();
      busyWait?.(hasWork, performance.now() - askedAt);
      askedAt = performance.now();
    } while (mailbox.hasStep && mailbox.play() && !hasRequest());
    mailbox.stopWatching();
  };
  for await (const [routingId, ...frames] of router) {
    if (unread.isCountDue) await unread.count();
    if (router.closed) return;
    const askedAt = performance.now();
    const client = routingId.toString('latin1');
    if (frames.length === 1 && frames[0].length === 0) {
      service.closeSessionsOf(client);
      continue;
    }
    const reply = service.answer(client, frames);
    const mailbox = busyWait && service.mailbox;
    mailbox?.startWatching();
    if (Array.isArray(reply)) await deliver(routingId, reply);
    else void reply.then((late) => deliver(routingId, late));
    if (mailbox) await watch(mailbox, askedAt);
    await shareEventLoop();
    busyWait?.(hasRequest, mailbox ? 0 : performance.now() - askedAt);
  }
}
