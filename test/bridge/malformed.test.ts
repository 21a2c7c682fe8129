import type { MessageLike } from 'zeromq';
import { makeVec } from '../../env/index.js';
import { createRandom } from '../../env/core/seed.js';
import { bytesOf, Client, SMALL, startServer } from './client.js';

const MESSAGES = 10_000;
const GAMES = 4;

const random = createRandom('malformed');
const below = (limit: number) => Math.floor(random() * limit);
const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)];
const noise = (length: number) => Buffer.from(Array.from({ length }, () => below(256)));

/** No field takes any of these. */
const WRONG = [-1, -0.5, true, false, [true], [[[]]], { toString: 1 }, { length: 2 ** 40 }, -1e308];
const HUGE = [2 ** 31, 2 ** 32 + 1, 2 ** 53, 1e308];
const NAMES = [
  '',
  '__proto__',
  'constructor',
  'toString',
  'hasOwnProperty',
  'x'.repeat(5000),
  '\ud800',
  '../..',
];

test(`${MESSAGES} malformed messages each get an error, and another client's games go on unchanged`, async () => {
  const { address } = await startServer();
  const [rogue, honest] = [new Client(address), new Client(address)];
  const theirs = await honest.start({ op: 'makeVec', count: GAMES });
  const single = await rogue.start();
  const batch = await rogue.start({ op: 'makeVec', count: GAMES });
  const parallel = await rogue.start({ op: 'makeParallel' });
  const sessions = [single, batch, parallel];
  const snapshots = async () => {
    const taken: Buffer[] = [];
    for (const session of sessions) taken.push((await rogue.call({ op: 'snapshot', session })).frames[0]);
    return taken;
  };
  const before = { snapshots: await snapshots(), usage: await rogue.usage() };

  const header = (fields: object) => JSON.stringify({ v: 1, id: ++rogue.lastId, ...fields });
  const sound = () =>
    pick<Record<string, unknown>>([
      { op: 'make', env: SMALL },
      { op: 'makeVec', env: SMALL, count: 2 },
      { op: 'makeEvaluation', env: SMALL, episodes: 2, batchSize: 2, seed: 0 },
      { op: 'step', session: single, action: 1 },
      { op: 'reset', session: pick(sessions), seed: 1 },
      { op: 'render', session: single, mode: 'rgb', tileSize: 4 },
      { op: 'state', session: batch, index: 0 },
      { op: 'snapshot', session: batch, index: 1 },
    ]);
  const making = (options: object) => header({ op: pick(['make', 'makeParallel']), env: SMALL, options });
  const option = () =>
    pick(['maze', 'observation', 'numGhosts', 'ghostMinds', 'rules', 'frameSkip', 'frameStack', 'maxSteps']);

  const kinds: (() => MessageLike[])[] = [
    () => [noise(1 + below(300))],
    () => [header(sound()).slice(0, -1 - below(20))],
    () => [JSON.stringify(pick([null, 1, 'step', ...WRONG]))],
    () => ['', header(sound())],
    () => [header(sound()), ...Array.from({ length: 2 + below(20) }, () => noise(below(9)))],
    () => [header({ ...sound(), v: pick([0, 2, '1', null, undefined, ...HUGE]) })],
    () => [header({ ...sound(), id: pick([null, undefined, '7', 1e308, ...WRONG]) })],
    () => [header({ ...sound(), [pick(['op', 'session', 'env'])]: pick(NAMES) })],
    () => [header({ ...sound(), [pick(NAMES.slice(2))]: 1 })],
    () => {
      const fields = sound();
      return [header({ ...fields, [pick(Object.keys(fields))]: pick(WRONG) })];
    },
    () => [
      header({ op: pick(['step', 'reset', 'close', 'snapshot']), session: theirs, id: 2 ** 50 }),
      noise(GAMES),
    ],
    () => [header({ op: 'makeVec', env: SMALL, count: pick([0, 100_000, ...HUGE]) })],
    () => [header({ op: 'render', session: single, mode: 'rgb', tileSize: pick([0, 100_000, ...HUGE]) })],
    () => [
      header({ op: pick(['state', 'snapshot', 'episodeSeed']), session: batch, index: pick([4, ...HUGE]) }),
    ],
    () => [header({ op: 'step', session: single, action: pick([5, 0.5, null, ...HUGE]) })],
    () => [header({ op: 'step', session: parallel, actions: { [pick(['pacman', ...NAMES])]: pick(WRONG) } })],
    () => [header({ op: 'step', session: batch }), ...pick([[], [Buffer.alloc(pick([0, 1, 3, 5, 4000]))]])],
    () => [header({ op: 'step', session: batch }), Buffer.of(0, 1, 2, 5 + below(251))],
    () => [header({ op: 'reset', session: batch }), Buffer.alloc(pick([0, 3, 5]), 1)],
    () => [header({ op: 'reset', session: pick(sessions), [pick(['state', 'mazeId'])]: pick(WRONG) })],
    () => [
      header({ op: 'reset', session: pick(sessions), seed: { digits: pick(['-1', '9'.repeat(5000), 1]) } }),
    ],
    () => [making({ [option()]: pick([...WRONG, 1e308]) })],
    () => [making({ [pick(['frameStack', 'numGhosts'])]: pick(HUGE) })],
    () => [making({ observation: { type: 'pixels', width: pick(HUGE), height: pick(HUGE) } })],
    () => [making({ [pick(['maze', 'observation', 'ghostMinds'])]: pick(NAMES) })],
    () => [
      header({ op: 'hello', deep: 0 }).replace('"deep":0', `"deep":${'['.repeat(9999)}${']'.repeat(9999)}`),
    ],
    () => {
      const which = below(sessions.length);
      const damaged = Buffer.from(before.snapshots[which]);
      damaged[below(damaged.length)] ^= 1 + below(255);
      const payload = pick([damaged, damaged.subarray(0, below(damaged.length)), noise(below(200))]);
      return [header({ op: 'restore', session: sessions[which] }), payload];
    },
  ];

  const reference = makeVec(SMALL, GAMES);
  reference.reset({ seed: 0 });
  const codes = new Set<string>();
  for (let sent = 0; sent < MESSAGES; sent++) {
    const message = kinds[sent % kinds.length]();
    await rogue.socket.send(message);
    const { error } = await rogue.receive();
    if (!error || error.code === 'internal' || error.message.length > 2000) {
      throw new Error(`${String(message[0]).slice(0, 300)} got ${JSON.stringify(error)}`);
    }
    codes.add(error.code);
    if (sent % 10 === 0) {
      const actions = Buffer.from(Array.from({ length: GAMES }, () => below(5)));
      const { frames } = await honest.call({ op: 'step', session: theirs }, actions);
      expect(frames[0].equals(bytesOf(reference.step(actions).observations))).toBe(true);
    }
  }
  expect([...codes].sort()).toEqual(['input', 'limit', 'protocol', 'session']);
  expect({ snapshots: await snapshots(), usage: await rogue.usage() }).toEqual(before);
});
