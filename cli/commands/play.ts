import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { servePage } from '../page-server.js';

const PAGE = fileURLToPath(new URL('../../playground', import.meta.url));

/** A browser keeps best scores by address, so the default port is fixed. */
const DEFAULT_PORT = 1234;

function portFlag(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 0 to 65535.');
}

export const command = new Command('play')
  .description('Serve the playground: play, watch agents, train and draw mazes in a browser.')
  .option('--port <n>', 'the port on 127.0.0.1, or 0 for any free one', portFlag, DEFAULT_PORT)
  .option('--json', 'print the address as one line of JSON')
  .action(async ({ port, json }: { port: number; json?: boolean }) => {
    const stopped = new Promise((resolve) => {
      for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, resolve);
    });
    const server = await servePage(PAGE, port);
    const { url } = server;
    console.log(json ? JSON.stringify({ url }) : `Open ${url} in a browser. Ctrl+C stops the server.`);
    await stopped;
    await server.close();
  });
