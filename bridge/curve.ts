import type { Router } from 'zeromq';
import { z } from 'zod';
import { PacmanGymError } from '../env/core/errors.js';
import { type KeyPair, keySchema } from './keys.js';

export interface CurveSettings {
  readonly serverKeys: KeyPair;
  /** The public keys of the clients to let in. */
  readonly allowedKeys: readonly string[];
}

const settingsSchema = z.object({
  serverKeys: z.object({ publicKey: keySchema, secretKey: keySchema }),
  allowedKeys: z.array(keySchema).min(1),
});

/** Makes a router that is not yet bound encrypt its traffic. `guard` enforces the list of clients. */
export function encrypt(router: Router, settings: CurveSettings): void {
  if (!settingsSchema.safeParse(settings).success) {
    throw new PacmanGymError(
      'CURVE needs the key pair of the server and at least one allowed key, each 40 characters of Z85.',
    );
  }
  router.curveServer = true;
  router.curveSecretKey = settings.serverKeys.secretKey;
}
