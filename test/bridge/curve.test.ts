import { curveKeyPair } from 'zeromq';
import { Client, SMALL, startServer } from './client.js';

const [serverKeys, friend, stranger] = [curveKeyPair(), curveKeyPair(), curveKeyPair()];
const withKeys = ({ publicKey, secretKey }) => ({
  curveServerKey: serverKeys.publicKey,
  curvePublicKey: publicKey,
  curveSecretKey: secretKey,
});
const guarded = (allowedKeys: string[]) =>
  startServer({ bind: 'tcp://127.0.0.1:*', curve: { serverKeys, allowedKeys } });

test.each([
  ['no key', {}],
  ['an unlisted key', withKeys(stranger)],
  ['a listed public key but not its secret', withKeys({ ...stranger, publicKey: friend.publicKey })],
  ['a password', { plainUsername: 'me', plainPassword: friend.publicKey }],
])('a client with %s is refused', async (_, options) => {
  const { address } = await guarded([friend.publicKey]);
  const refused = new Client(null, { ...options, sendTimeout: 0 });
  const { events } = refused.socket;
  refused.socket.connect(address);
  await refused.send({ op: 'make', env: SMALL }).catch(() => 'It was refused before it could send.');
  for await (const { type } of events) if (type === 'disconnect') break;
  expect(refused.socket.readable).toBe(false);
  expect((await new Client(address, withKeys(friend)).usage()).sessions).toBe(0);
});

test('every listed key gets in', async () => {
  const pairs = Array.from({ length: 20 }, () => curveKeyPair());
  const { address } = await guarded(pairs.map(({ publicKey }) => publicKey));
  const clients = pairs.map((pair) => new Client(address, withKeys(pair)));
  await Promise.all(clients.map((client) => client.start()));
  expect((await clients[0].usage()).sessions).toBe(20);
});

test.each([[[]], [['short']]])('the list %j is refused', async (allowedKeys) => {
  await expect(guarded(allowedKeys)).rejects.toThrow(/at least one allowed key/);
});
