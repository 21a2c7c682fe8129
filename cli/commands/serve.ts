import { Command } from 'commander';
import { type CurveSettings, readKeyPair, readPublicKey, serve } from '../../bridge/index.js';
import { DEFAULT_LIMITS, MEBIBYTE } from '../../bridge/limits.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { wholeFlag } from '../flags.js';
import { stopSignal } from '../stop-signal.js';

interface Flags {
  bind?: string;
  key?: string;
  allow?: string[];
  maxConnections: number;
  maxSessions: number;
  maxGames: number;
  maxThreads: number;
  maxMemory: number;
  maxMessage: number;
  json?: boolean;
}

function curveFromFlags({ key, allow }: Flags): CurveSettings | undefined {
  if (key && allow) return { serverKeys: readKeyPair(key), allowedKeys: allow.map(readPublicKey) };
  if (!key && !allow) return undefined;
  throw new PacmanGymError(
    '--key and --allow go together: the .key file of the server, and who may connect.',
  );
}

export const command = new Command('serve')
  .description('Serve games over ZeroMQ, to Python or any other client.')
  .option('--bind <endpoint>', 'tcp://HOST:PORT or ipc://PATH (default: a new private address)')
  .option('--key <file>', "the server's .key file, needed for any address but loopback and ipc")
  .option('--allow <files...>', 'the .pub files of the clients to let in')
  .option('--max-connections <n>', 'clients at once', wholeFlag(1), DEFAULT_LIMITS.connections)
  .option('--max-sessions <n>', 'open envs, of all clients', wholeFlag(1), DEFAULT_LIMITS.sessions)
  .option('--max-games <n>', 'games in those envs', wholeFlag(1), DEFAULT_LIMITS.games)
  .option(
    '--max-threads <n>',
    'worker threads of those envs and of agents',
    wholeFlag(0),
    DEFAULT_LIMITS.threads,
  )
  .option('--max-memory <MiB>', 'memory of those envs', wholeFlag(1), DEFAULT_LIMITS.memoryBytes / MEBIBYTE)
  .option('--max-message <MiB>', 'size of one request', wholeFlag(1), DEFAULT_LIMITS.messageBytes / MEBIBYTE)
  .option('--json', 'print the address as one line of JSON')
  .action(async (flags: Flags) => {
    const stopped = stopSignal();
    const server = await serve({
      bind: flags.bind,
      curve: curveFromFlags(flags),
      limits: {
        connections: flags.maxConnections,
        sessions: flags.maxSessions,
        games: flags.maxGames,
        threads: flags.maxThreads,
        memoryBytes: flags.maxMemory * MEBIBYTE,
        messageBytes: flags.maxMessage * MEBIBYTE,
      },
    });
    const { address } = server;
    console.log(flags.json ? JSON.stringify({ address }) : `Listening on ${address}`);
    await stopped;
    await server.close();
  });
