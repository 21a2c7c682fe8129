import { EvaluationRun } from '../../evaluation/index.js';
import { Client, SMALL, startServer, until } from './client.js';

const MB = 2 ** 20;
const stateOf = (side: number) => ({
  pacman: [0, 0, 'right'],
  map: [side, side, Array(side).fill(Array(side).fill(2))],
});
const connect = async (megabytes: number) =>
  new Client((await startServer({ limits: { memoryBytes: megabytes * MB } })).address);

describe.each([{ op: 'make' }, { op: 'makeParallel' }, { op: 'makeVec', count: 2 }])('%j', (making) => {
  test("the mazes of states and snapshots share the server's memory, and give it back", async () => {
    const client = await connect(8);
    // Both are made while there is room, so a limit that was fixed then would let both grow.
    const [first, second] = [await client.start(making), await client.start(making)];
    const before = (await client.usage()).memoryBytes;
    const state = stateOf(150);
    expect((await client.call({ op: 'reset', session: first, state })).error).toBeUndefined();
    expect((await client.usage()).memoryBytes).toBeGreaterThan(before + 3 * MB);

    const [snapshot] = (await client.call({ op: 'snapshot', session: first })).frames;
    const third = await client.start(making);
    await client.call({ op: 'reset', session: third, state });
    expect((await client.call({ op: 'reset', session: second, state })).error.message).toMatch(/memory/);
    expect((await client.call({ op: 'restore', session: second }, snapshot)).error.message).toMatch(/memory/);
    expect((await client.usage()).memoryBytes).toBeLessThanOrEqual(8 * MB);

    await client.call({ op: 'reset', session: first });
    await client.call({ op: 'close', session: third });
    expect((await client.call({ op: 'restore', session: second }, snapshot)).error).toBeUndefined();
  });

  test("a client's own memoryLimit holds as well", async () => {
    const client = await connect(64);
    const session = await client.start({ ...making, options: { memoryLimit: MB } });
    expect((await client.call({ op: 'reset', session, state: stateOf(150) })).error.message).toMatch(
      /memory/,
    );
  });
});

test('a replay log is counted as it grows', async () => {
  const client = await connect(8);
  const session = await client.start({ op: 'make', options: { numGhosts: 0, maxSteps: 5000 } });
  const before = (await client.usage()).memoryBytes;
  for (let step = 0; step < 2000; step++) await client.call({ op: 'step', session, action: 0 });
  expect((await client.usage()).memoryBytes).toBeGreaterThan(before + 2000);
});

test.each([
  ['the results of an evaluation', { op: 'makeEvaluation', episodes: 100_000, batchSize: 1 }],
  ['the text around a maze', { op: 'make', options: { maze: { text: `%P.%\n${' '.repeat(3 * MB)}` } } }],
  [
    'a long list in the options',
    { op: 'make', env: 'PacMan-Lonely-v0', options: { pellets: [[0, 0], ...Array(30_000).fill([1, 0])] } },
  ],
  ['a worker thread', { op: 'makeVec', count: 2, threads: 2 }],
])('%s counts', async (_, making) => {
  const client = await connect(2);
  expect((await client.call({ env: SMALL, ...making })).error.message).toMatch(/memory/);
});

test('a report plays its games within the limit', async () => {
  const options = { observation: 'pixels', frameStack: 16, maxSteps: 1 } as const;
  const run = new EvaluationRun(SMALL, { episodes: 1, options });
  run.step([0]);
  const request = { op: 'renderReport', texts: [JSON.stringify(run.results('mine'))] };
  expect((await (await connect(1 / 16)).call(request)).html).toContain('MB of memory');
  expect((await (await connect(1)).call(request)).html).not.toContain('MB of memory');
});

describe('replies', () => {
  const PICTURE = { op: 'render', mode: 'rgb', tileSize: 80 };

  test('that are read take no room', async () => {
    const client = await connect(16);
    const session = await client.start();
    let bytes = 0;
    while (bytes < 64 * MB) bytes += (await client.call({ ...PICTURE, session })).frames[0].length;
    expect(await client.start()).toEqual(expect.any(String));
  });

  test('that are not read stop at the limit, while other clients play on', async () => {
    const { address } = await startServer({ limits: { memoryBytes: 16 * MB } });
    const [slow, other] = [new Client(address, { receiveHighWaterMark: 1 }), new Client(address)];
    const [session, playing] = [await slow.start(), await other.start()];
    for (let i = 0; i < 40; i++) await slow.send({ ...PICTURE, session });
    await slow.send({ op: 'close', session });
    await until(async () => (await other.usage()).sessions === 1);
    expect((await other.call({ op: 'step', session: playing, action: 0 })).error).toBeUndefined();
    expect((await other.call({ op: 'make', env: SMALL })).error.message).toMatch(/have not read/);

    const replies = [];
    for (let i = 0; i <= 40; i++) replies.push(await slow.receive());
    const pictures = replies.flatMap(({ frames }) => frames);
    // Two more are in the client's own socket.
    expect((pictures.length - 3) * pictures[0].length).toBeLessThan(24 * MB);
    expect(replies[39].error.code).toBe('limit');
    await until(async () => !(await other.call({ op: 'make', env: SMALL })).error);
  });

  test('that are not read count for the closed batches whose arrays they hold', async () => {
    const { address } = await startServer({ limits: { memoryBytes: 32 * MB } });
    const client = new Client(address, { receiveHighWaterMark: 1 });
    const making = { op: 'makeVec', env: SMALL, count: 1000, options: { observation: 'pixels' } };
    const other = new Client(address);
    const sessions = [];
    for (let i = 0; i < 3; i++) sessions.push(await client.start(making));
    for (const session of sessions) await client.send({ op: 'reset', session });
    for (const session of sessions) await client.send({ op: 'reset', session });
    for (const session of sessions) await client.send({ op: 'close', session });
    await until(async () => (await other.usage()).sessions === 0);
    expect((await other.call({ ...making, count: 3000 })).error.message).toMatch(/memory/);
    for (let i = 0; i < 9; i++) await client.receive();
    await until(async () => !(await other.call({ ...making, count: 3000 })).error);
  });
});
