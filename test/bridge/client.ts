import { Dealer, type MessageLike } from 'zeromq';
import { serve, type ServeOptions } from '../../bridge/index.js';

export const SMALL = 'PacMan-Small-v0';

const open: { close(): unknown }[] = [];
afterEach(async () => {
  for (const resource of open.splice(0).reverse()) await resource.close();
});

/** A server that is closed after the test. */
export async function startServer(options?: ServeOptions) {
  const server = await serve(options);
  open.push(server);
  return server;
}

/** A bare client on a real socket, closed after the test. */
export class Client {
  readonly socket: Dealer;
  lastId = 0;

  constructor(address: string | null, options: ConstructorParameters<typeof Dealer>[0] = {}) {
    this.socket = new Dealer({ linger: 0, receiveTimeout: 60_000, ...options });
    if (address) this.socket.connect(address);
    open.push(this.socket);
  }

  send(fields: object, ...payloads: MessageLike[]) {
    return this.socket.send([JSON.stringify({ v: 1, id: ++this.lastId, ...fields }), ...payloads]);
  }

  /** The header's fields, and `frames`. */
  async receive() {
    const [header, ...frames] = await this.socket.receive();
    return { ...JSON.parse(header.toString()), frames };
  }

  async call(fields: object, ...payloads: MessageLike[]) {
    await this.send(fields, ...payloads);
    return this.receive();
  }

  /** Makes and resets a session, and returns its id. */
  async start(fields: object = { op: 'make' }): Promise<string> {
    const { session, error } = await this.call({ env: SMALL, ...fields });
    expect(error).toBeUndefined();
    await this.call({ op: 'reset', session, seed: 0 });
    return session;
  }

  async usage() {
    return (await this.call({ op: 'hello' })).usage;
  }
}

export const bytesOf = (array: ArrayBufferView) =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength);

export async function until(condition: () => Promise<boolean>) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries === 1000) throw new Error('The condition never came true.');
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
