import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { OWN_ENVS } from '../../env/config/own-envs.js';
import { wholeFlag } from '../flags.js';
import { servePage } from '../page-server.js';
import { stopSignal } from '../stop-signal.js';

const PAGE = fileURLToPath(new URL('../../playground', import.meta.url));

/** A browser keeps best scores by address, so the default port is fixed. */
const DEFAULT_PORT = 1234;

export const command = new Command('play')
  .description('Serve the playground: play, watch agents, train and draw mazes in a browser.')
  .option('--port <n>', 'the port on 127.0.0.1, or 0 for any free one', wholeFlag(0, 65_535), DEFAULT_PORT)
  .option('--json', 'print the address as one line of JSON')
  .action(async ({ port, json }: { port: number; json?: boolean }) => {
    const stopped = stopSignal();
    const server = await servePage(PAGE, port, { '/own-envs.json': JSON.stringify([...OWN_ENVS]) });
    const { url } = server;
    console.log(json ? JSON.stringify({ url }) : `Open ${url} in a browser. Ctrl-C stops the server.`);
    await stopped;
    await server.close();
  });
