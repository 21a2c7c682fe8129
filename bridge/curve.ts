// CURVE alone admits anyone who knows the server's public key. The list of clients is enforced here, through ZAP.
import { Reply as ReplySocket, type Router } from 'zeromq';
import { z } from 'zod';
import { PacmanGymError } from '../env/core/errors.js';
import { type KeyPair, keySchema, toZ85 } from './keys.js';

/** libzmq asks this address, within the socket's own context, about every new connection. */
const ZAP_ADDRESS = 'inproc://zeromq.zap.01';

export interface CurveSettings {
  readonly serverKeys: KeyPair;
  /** The public keys of the clients to let in. */
  readonly allowedKeys: readonly string[];
}

const settingsSchema = z.object({
  serverKeys: z.object({ publicKey: keySchema, secretKey: keySchema }),
  allowedKeys: z.array(keySchema).min(1),
});

/** Makes a router that is not yet bound admit only the listed clients. Closing the result stops admitting any. */
export async function requireKeys(router: Router, settings: CurveSettings): Promise<{ close(): void }> {
  if (!settingsSchema.safeParse(settings).success) {
    throw new PacmanGymError(
      'CURVE needs the key pair of the server and at least one allowed key, each 40 characters of Z85.',
    );
  }
  const zapHandler = new ReplySocket({ context: router.context, linger: 0 });
  await zapHandler.bind(ZAP_ADDRESS);
  router.curveServer = true;
  router.curveSecretKey = settings.serverKeys.secretKey;
  router.zapDomain = 'pacman-gym';
  // Without this, libzmq lets everyone in whenever nothing answers at the ZAP address.
  router.zapEnforceDomain = true;
  void answerHandshakes(zapHandler, new Set(settings.allowedKeys));
  return zapHandler;
}

async function answerHandshakes(zapHandler: ReplySocket, allowed: ReadonlySet<string>): Promise<void> {
  for await (const [version, id, , , , mechanism, key] of zapHandler) {
    if (zapHandler.closed) return;
    const admitted = mechanism.toString() === 'CURVE' && allowed.has(toZ85(key));
    await zapHandler.send([version, id, admitted ? '200' : '400', admitted ? 'OK' : 'Unlisted key', '', '']);
  }
}
