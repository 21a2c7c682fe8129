// CURVE keys on disk: NAME.key holds a pair and stays with its owner, and NAME.pub is for handing out.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { curveKeyPair } from 'zeromq';
import { z } from 'zod';
import { PacmanGymError } from '../env/core/errors.js';
import { fieldsOf, refuseNewer } from '../env/core/stored.js';
import { decodeText } from '../env/mazes/decode.js';
import { writeAtomically } from '../files/write.js';

const KEY_FILE_VERSION = 1;
const Z85_DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#';

/** Both keys are 40 characters of Z85, ZeroMQ's text form. */
export interface KeyPair {
  readonly publicKey: string;
  readonly secretKey: string;
}

export const keySchema = z
  .string()
  .refine(
    (key) => key.length === 40 && [...key].every((digit) => Z85_DIGITS.includes(digit)),
    'A key is 40 characters of Z85',
  );

const keyFileSchema = z.object({
  version: z.literal(KEY_FILE_VERSION),
  publicKey: keySchema,
  secretKey: keySchema.optional(),
});

/** Makes a new pair. It never replaces a key, since that would lock its owner out. */
export function writeKeyFiles(name: string): { secretFile: string; publicFile: string; publicKey: string } {
  const [secretFile, publicFile] = [`${name}.key`, `${name}.pub`];
  const taken = [secretFile, publicFile].find((file) => existsSync(file));
  if (taken) throw new PacmanGymError(`${taken} exists, and is left as it is. Pick another name.`);
  const { publicKey, secretKey } = curveKeyPair();
  const json = (keys: object): string => `${JSON.stringify({ version: KEY_FILE_VERSION, ...keys })}\n`;
  writeAtomically(secretFile, json({ publicKey, secretKey }), { mode: 0o600 });
  try {
    writeAtomically(publicFile, json({ publicKey }));
  } catch (error) {
    // Half a pair is of no use, and would keep the name taken.
    rmSync(secretFile);
    throw error;
  }
  return { secretFile, publicFile, publicKey };
}

export function readPublicKey(path: string): string {
  return readKeyFile(path).publicKey;
}

export function readKeyPair(path: string): KeyPair {
  const { publicKey, secretKey } = readKeyFile(path);
  if (secretKey) return { publicKey, secretKey };
  throw new PacmanGymError(`${path} holds only a public key. Give the .key file that was made with it.`);
}

/** The error never quotes the file, which may hold a secret. */
function readKeyFile(path: string): z.output<typeof keyFileSchema> {
  const advice = `${path} is not a version ${KEY_FILE_VERSION} key file. Make one with "pacman-gym keys NAME".`;
  const fields = fieldsOf(decodeText(readFileSync(path)), () => advice);
  refuseNewer(path, fields.version, KEY_FILE_VERSION);
  const { data } = keyFileSchema.safeParse(fields);
  if (data) return data;
  throw new PacmanGymError(advice);
}

/** ZeroMQ reports a client's key as 32 bytes: every four become five digits. */
export function toZ85(bytes: Buffer): string {
  let text = '';
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const word = bytes.readUInt32BE(at);
    for (let power = 4; power >= 0; power--) text += Z85_DIGITS[Math.floor(word / 85 ** power) % 85];
  }
  return text;
}
