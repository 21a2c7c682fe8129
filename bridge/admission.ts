// Who gets a connection. ZeroMQ asks about each through ZAP, before it takes any message from it.
import { setImmediate } from 'node:timers/promises';
import { Reply, type Router } from 'zeromq';
import { toZ85 } from './keys.js';

/** libzmq asks this address, within the socket's own context. */
const ZAP_ADDRESS = 'inproc://zeromq.zap.01';

/** ZAP's status codes, which a client sees as the reason for its failed handshake, and their texts. */
const ADMITTED = ['200', 'OK'];
const UNLISTED = ['400', 'Unlisted key'];
const FULL = ['500', 'Too many connections'];

const LAST_EVENT_MS = 200;

/**
 * Guards a router that is not yet bound. CURVE alone admits anyone who knows the server's public key, so
 * `allowedKeys` are enforced here too. Closing the result stops admitting anyone.
 */
export async function guard(
  router: Router,
  maxConnections: number,
  allowedKeys?: readonly string[],
): Promise<{ close(): void }> {
  const handler = new Reply({ context: router.context, linger: 0 });
  await handler.bind(ZAP_ADDRESS);
  router.zapDomain = 'pacman-gym';
  // Without this, libzmq lets everyone in whenever nothing answers at the ZAP address.
  router.zapEnforceDomain = true;

  const { events } = router;
  let connections = 0;
  async function countConnections(): Promise<void> {
    try {
      for await (const { type } of events) {
        if (type === 'accept') connections++;
        if (type === 'disconnect') connections--;
      }
    } catch (error) {
      if (!events.closed) throw error;
    }
  }

  const isListed = (mechanism: Buffer, key: Buffer): boolean =>
    !allowedKeys || (mechanism.toString() === 'CURVE' && allowedKeys.includes(toZ85(key)));

  async function answerHandshakes(): Promise<void> {
    for await (const [version, id, , , , mechanism, key] of handler) {
      // The events that came before this request, its own connection's among them, must be counted first.
      await setImmediate();
      if (handler.closed) return;
      const verdict = !isListed(mechanism, key) ? UNLISTED : connections > maxConnections ? FULL : ADMITTED;
      await handler.send([version, id, ...verdict, '', '']);
    }
  }
  void countConnections();
  void answerHandshakes();
  return {
    close() {
      handler.close();
      // The events end with their router. If its context is collected first, their end is lost, and the process would never exit.
      setTimeout(() => events.close(), LAST_EVENT_MS).unref();
    },
  };
}
