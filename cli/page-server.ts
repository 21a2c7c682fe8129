// Serves one folder of static files on loopback.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { PacmanGymError } from '../env/core/errors.js';

export interface PageServer {
  readonly url: string;
  close(): Promise<void>;
}

const HOST = '127.0.0.1';

const TYPES: Record<string, string | undefined> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

const HEADERS = {
  // The page can reach nothing but this server. The engine and TF.js both compile WebAssembly.
  'content-security-policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-cache',
};

/**
 * The files are read once, at the start, and `made` adds some by their paths. A request only ever looks one up by
 * name, and never reaches the disk.
 */
export async function servePage(
  folder: string,
  port: number,
  made: Record<string, string> = {},
): Promise<PageServer> {
  if (!existsSync(join(folder, 'index.html')))
    throw new PacmanGymError(
      `The playground is not built: ${folder} has no index.html. Run "npm run build".`,
    );
  const files = new Map(readFiles(folder, '/'));
  for (const [path, text] of Object.entries(made)) files.set(path, Buffer.from(text));

  const server = createServer(({ method, url = '' }, response) => {
    const path = url.replace(/\?.*/s, '').replace(/^\/$/, '/index.html');
    const body = files.get(path);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    if (method !== 'GET' && method !== 'HEAD')
      response.writeHead(405, { ...HEADERS, allow: 'GET, HEAD' }).end();
    else if (!body) response.writeHead(404, { ...HEADERS, 'content-type': 'text/plain' }).end('Not found\n');
    else
      response.writeHead(200, { ...HEADERS, 'content-type': type, 'content-length': body.length }).end(body);
  });
  await once(server.listen(port, HOST), 'listening').catch(({ code, message }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${message})`;
    throw new PacmanGymError(
      `Port ${port} ${cause}. Choose another with --port, or give 0 for any free one.`,
    );
  });

  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Links are left out, since they may lead out of the folder. */
function readFiles(folder: string, prefix: string): [path: string, body: Buffer][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [source, path] = [join(folder, entry.name), prefix + encodeURI(entry.name)];
    if (entry.isDirectory()) return readFiles(source, `${path}/`);
    return entry.isFile() ? [[path, readFileSync(source)]] : [];
  });
}
