// The server that a Python process starts for itself. It prints its address, and lives as long as its stdin.
import { totalmem } from 'node:os';
import { MEBIBYTE } from './limits.js';
import { serve } from './server.js';
import { createBusyWait } from './busy-wait.js';

const busyWait = await createBusyWait();
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop);

// Its only client is its owner, so the limits are there just to turn a slip into an error.
const starting = serve({
  busyWait,
  limits: {
    messageBytes: 1024 * MEBIBYTE,
    sessions: 65_536,
    games: 2 ** 22,
    memoryBytes: Math.floor(totalmem() / 2),
    threads: 256,
  },
});

function stop(): void {
  void starting.then((server) => server.close()).then(() => process.exit(0));
}

// However the owner ends, even by SIGKILL, the system closes its end of these pipes.
process.stdin.on('end', stop).on('error', stop).resume();
process.stdout.on('error', stop);

console.log(JSON.stringify({ address: (await starting).address }));
