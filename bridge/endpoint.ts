// Where a server may listen, and the care that an ipc path needs: ZeroMQ deletes whatever it finds there.
import { chmodSync, lstatSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PacmanGymError, show } from '../env/core/errors.js';

/** The shortest `sun_path` among the supported systems, which is macOS's. */
const MAX_IPC_PATH_BYTES = 103;
const TCP = /^tcp:\/\/(\[[\da-f:.]+\]|[\w.*-]+):(\*|\d{1,5})$/i;
const LOOPBACK = /^(127(\.\d{1,3}){3}|\[::1\])$/;
const IPC = /^ipc:\/\/([^@*\0][^\0]*)$/;

export interface Endpoint {
  /** As ZeroMQ takes it. */
  readonly address: string;
  /** Whether only this machine can reach it. */
  readonly local: boolean;
  readonly path?: string;
}

/** An endpoint that this server now holds. */
export interface Claim {
  readonly address: string;
  /** To be called once the socket is bound. */
  secure(): void;
  /** Removes whatever the server put on the disk. */
  release(): void;
}

export function parseEndpoint(text: string): Endpoint {
  const tcp = TCP.exec(text);
  if (tcp && !(Number(tcp[2]) > 65_535)) {
    const host = tcp[1] === 'localhost' ? '127.0.0.1' : tcp[1];
    return { address: `tcp://${host}:${tcp[2]}`, local: LOOPBACK.test(host) };
  }
  const ipc = IPC.exec(text);
  if (!ipc) {
    throw new PacmanGymError(
      `Cannot listen on ${show(text)}. Give tcp://HOST:PORT (the port * picks a free one) or ipc://PATH.`,
    );
  }
  const path = resolve(ipc[1]);
  if (Buffer.byteLength(path) > MAX_IPC_PATH_BYTES) {
    throw new PacmanGymError(`${path} is too long for a socket. Keep it to ${MAX_IPC_PATH_BYTES} bytes.`);
  }
  return { address: `ipc://${path}`, local: true, path };
}

/** Refuses an endpoint that other machines can reach, unless clients have to show a key. */
export function checkExposure(endpoint: Endpoint, hasKeys: boolean): void {
  if (endpoint.local || hasKeys) return;
  throw new PacmanGymError(
    `Other machines could reach ${endpoint.address}, so it needs keys. Make them with "pacman-gym keys server" ` +
      'and "pacman-gym keys client", then add "--key server.key --allow client.pub".',
  );
}

/** A socket in a new folder that only this user can enter. Windows gets a free loopback port. */
export function claimPrivateEndpoint(): Claim {
  if (process.platform === 'win32') return claimNothing('tcp://127.0.0.1:*');
  const fits = Buffer.byteLength(join(tmpdir(), 'pacman-gym-XXXXXX', 'socket')) <= MAX_IPC_PATH_BYTES;
  const folder = mkdtempSync(join(fits ? resolve(tmpdir()) : '/tmp', 'pacman-gym-'));
  return {
    ...claimNothing(`ipc://${join(folder, 'socket')}`),
    release: () => rmSync(folder, { recursive: true, force: true }),
  };
}

export async function claimEndpoint({ address, path }: Endpoint): Promise<Claim> {
  if (path === undefined) return claimNothing(address);
  if (lstatSync(path, { throwIfNoEntry: false })?.isSocket()) {
    if (await isListening(path)) {
      throw new PacmanGymError(`A server is already listening on ${address}. Stop it, or pick another path.`);
    }
    rmSync(path, { force: true });
  }
  try {
    // Creating it exclusively proves that the path is free, also when two servers start together.
    writeFileSync(path, '', { flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    throw new PacmanGymError(`${path} exists, and is left as it is. Pick another path.`);
  }
  let ours = identify(path);
  return {
    address,
    secure() {
      chmodSync(path, 0o600);
      ours = identify(path);
    },
    release() {
      if (identify(path) === ours) rmSync(path, { force: true });
    },
  };
}

function claimNothing(address: string): Claim {
  return { address, secure() {}, release() {} };
}

/** Tells a file from one that later takes its place. */
function identify(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return `${stats?.ino}/${stats?.mtimeMs}`;
}

/** Only a refused connection shows that a socket file was left by a dead server. */
function isListening(path: string): Promise<boolean> {
  return new Promise((answer) => {
    const probe = connect(path, () => {
      probe.destroy();
      answer(true);
    });
    probe.on('error', (error: NodeJS.ErrnoException) => answer(error.code !== 'ECONNREFUSED'));
  });
}
