import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { INFO_KEYS, makeVec } from '../../env/index.js';
import { bytesOf, Client, SMALL, startServer, until } from './client.js';

const NOTHING = { sessions: 0, games: 0, memoryBytes: 0, threads: 0 };

test('a batch on the wire is the batch in Node, byte for byte', async () => {
  const client = new Client((await startServer()).address);
  const options = { autoresetMode: 'same-step', maxSteps: 10 } as const;
  const session = await client.start({ op: 'makeVec', count: 3, options });
  const envs = makeVec(SMALL, 3, options);
  envs.reset({ seed: 0 });
  for (let turn = 1; turn <= 25; turn++) {
    const actions = Uint8Array.of(turn % 5, 2, 3);
    const { frames } = await client.call({ op: 'step', session }, Buffer.from(actions));
    const step = envs.step(actions);
    const table = (infos) => Int32Array.from(INFO_KEYS.flatMap((key) => [...infos[key]]));
    const { observations, rewards, terminated, truncated, actionMasks } = step;
    const finals = turn % 10 === 0 ? [step.finalObservations!, table(step.finalInfos)] : [];
    const expected = [
      observations,
      rewards,
      terminated,
      truncated,
      actionMasks,
      table(step.infos),
      ...finals,
    ];
    expect(frames).toEqual(expected.map(bytesOf));
  }
});

(process.platform === 'linux' ? test : test.skip)(
  'after share, a step writes the frames of the wire to the file, whether it comes by message or by mailbox',
  async () => {
    const client = new Client((await startServer()).address);
    const making = { op: 'makeVec', count: 3 };
    const [session, wired] = [await client.start(making), await client.start(making)];
    expect((await client.call({ op: 'stepMailbox', session })).error.code).toBe('protocol');
    await client.send({ op: 'share', session });
    const { pid, fd, token, frames, mailbox } = JSON.parse(String((await client.socket.receive())[0]));
    const path = `/proc/${pid}/fd/${fd}`;
    const actions = Buffer.of(2, 3, 2);
    const expectNextStep = async () => {
      const file = readFileSync(path);
      expect(file.toString('latin1', 0, token.length)).toBe(token);
      const shared = frames.map(([offset, bytes]) => file.subarray(offset, offset + bytes));
      expect(shared).toEqual((await client.call({ op: 'step', session: wired }, actions)).frames);
    };
    expect((await client.call({ op: 'step', session }, actions)).frames).toEqual([]);
    await expectNextStep();

    const file = openSync(path, 'r+');
    writeSync(file, actions, 0, 3, mailbox[0] + 128);
    writeSync(file, Uint32Array.of(1), 0, 4, mailbox[0]);
    closeSync(file);
    for (let asked = 0; asked < 2; asked++) await client.call({ op: 'stepMailbox', session });
    await expectNextStep();
  },
);

test("info keys are only ever added after release 0.1.0's, which a client may read by position", async () => {
  const first =
    'score lives level dotsLeft cleared mazeId dotsEaten powerPelletsEaten ghostsEaten fruitEaten deaths clears caughtBy caughtAt'.split(
      ' ',
    );
  const client = new Client((await startServer()).address);
  for (const making of [{ op: 'make' }, { op: 'makeParallel' }, { op: 'makeVec', count: 2 }]) {
    const { infoKeys } = await client.call({ env: SMALL, ...making, options: { variants: [{}] } });
    expect(infoKeys).toEqual([...first, 'variantId']);
  }
});

test('a request that is sent again is refused, and not applied twice', async () => {
  const client = new Client((await startServer()).address);
  const session = await client.start();
  const step = { op: 'step', session, action: 3, id: 100 };
  await client.call(step);
  expect((await client.call(step)).error.message).toMatch(/applied twice/);
  expect((await client.call({ op: 'replay', session, id: 101 })).replay.actions).toHaveLength(1);
});

test("a client cannot use or close another's session, even knowing its id", async () => {
  const { address } = await startServer();
  const [owner, other] = [new Client(address), new Client(address)];
  const session = await owner.start();
  for (const op of ['snapshot', 'reset', 'close']) {
    expect((await other.call({ op, session, id: 1000 })).error.code).toBe('session');
  }
  expect((await owner.call({ op: 'step', session, action: 0 })).error).toBeUndefined();
});

test('another protocol version is told what to do', async () => {
  const client = new Client((await startServer()).address);
  expect(await client.call({ v: 2, op: 'hello' })).toMatchObject({
    id: 1,
    error: { code: 'protocol', message: expect.stringMatching(/version 1.*same release/) },
  });
});

test('a maze is never read from a path', async () => {
  const client = new Client((await startServer()).address);
  for (const maze of [__filename, { path: __filename }]) {
    const { error } = await client.call({ op: 'make', env: SMALL, options: { maze } });
    expect(error).toEqual({
      code: 'input',
      message: expect.stringMatching(/not the name of a maze|maze\.(text|path)/),
    });
  }
});

test('a client with a backlog does not starve another', async () => {
  const { address } = await startServer();
  const [greedy, modest] = [new Client(address), new Client(address)];
  const batch = await greedy.start({ op: 'makeVec', count: 4096 });
  await modest.usage();
  // Each takes a game, so the modest client's `hello` shows how many were served before it.
  for (let i = 0; i < 50; i++) {
    await greedy.send({ op: 'step', session: batch }, Buffer.alloc(4096));
    await greedy.send({ op: 'make', env: SMALL });
  }
  expect((await modest.usage()).sessions).toBeLessThan(25);
});

test.each([undefined, 'tcp://127.0.0.1:*'])(
  'the sessions of a vanished client are freed (%s)',
  async (bind) => {
    const { address } = await startServer({ bind });
    const [leaver, stayer] = [new Client(address), new Client(address)];
    const session = await stayer.start();
    const before = await stayer.usage();
    await leaver.start({ op: 'makeVec', count: 50 });
    await leaver.start({ op: 'makeParallel' });
    expect(await stayer.usage()).toMatchObject({ sessions: 3, games: 52 });
    leaver.socket.close();
    await until(async () => (await stayer.usage()).sessions === 1);
    expect(await stayer.usage()).toEqual(before);
    await stayer.call({ op: 'close', session });
    expect(await stayer.usage()).toEqual(NOTHING);
  },
);

test('a client that never reads its replies loses its sessions, and holds up nobody', async () => {
  const { address } = await startServer();
  const [deaf, other] = [new Client(address, { receiveHighWaterMark: 1 }), new Client(address)];
  const session = await deaf.start({ op: 'makeVec', count: 256 });
  for (let i = 0; i < 500; i++) await deaf.send({ op: 'snapshot', session });
  await until(async () => (await other.usage()).sessions === 0);
  expect(await other.start()).toEqual(expect.any(String));
});

describe('limits', () => {
  const BATCH = { op: 'makeVec', env: SMALL, count: 6 };

  test.each([
    [{ sessions: 1 }, /1 sessions/],
    [{ games: 10 }, /10 games and 6 are in use/],
    [{ memoryBytes: Math.ceil(makeVec(SMALL, 6).memoryBytes * 1.5) }, /memory/i],
  ])('%j holds across clients, until a session closes', async (limits, message) => {
    const { address } = await startServer({ limits });
    const [first, second] = [new Client(address), new Client(address)];
    const session = await first.start(BATCH);
    expect((await second.call(BATCH)).error.message).toMatch(message);
    await first.call({ op: 'close', session });
    expect((await second.call(BATCH)).error).toBeUndefined();
  });

  test.each([
    { op: 'make' },
    { op: 'makeParallel' },
    BATCH,
    { op: 'makeEvaluation', episodes: 1, batchSize: 1 },
  ])('a client cannot raise the memory limit of %j', async (making) => {
    const client = new Client((await startServer({ limits: { memoryBytes: 100_000 } })).address);
    const options = { observation: 'pixels', frameStack: 16, memoryLimit: 2 ** 40 };
    expect((await client.call({ env: SMALL, ...making, options })).error.message).toMatch(/memory/i);
    expect(await client.usage()).toEqual(NOTHING);
  });

  test('a message over the limit is refused, and a frame over it ends the connection', async () => {
    const { address } = await startServer({ limits: { messageBytes: 2000 } });
    const [client, watcher] = [new Client(address), new Client(address)];
    const session = await client.start();
    expect((await client.call({ op: 'restore', session }, Buffer.alloc(1990))).error.code).toBe('limit');
    await client.send({ op: 'restore', session }, Buffer.alloc(2001));
    await until(async () => (await watcher.usage()).sessions === 0);
  });

  test('a bad limit is named', async () => {
    await expect(startServer({ limits: { games: -1 } })).rejects.toThrow(/limit "games"/);
  });
});

test('a connection past the limit is refused, and gets in once another has gone', async () => {
  const { address } = await startServer({ limits: { connections: 2 } });
  const [first, second] = [new Client(address), new Client(address)];
  await first.usage();
  await second.start();
  const refused = new Client(null, { sendTimeout: 0 });
  const { events } = refused.socket;
  refused.socket.connect(address);
  await refused.send({ op: 'make', env: SMALL }).catch(() => 'It was refused before it could send.');
  for await (const { type } of events) if (type === 'disconnect') break;
  refused.socket.close();
  expect((await first.usage()).sessions).toBe(1);

  second.socket.close();
  await until(async () => (await first.usage()).sessions === 0);
  expect(await new Client(address).usage()).toEqual(NOTHING);
});

test("cancel frees the session that a request made, and never another client's", async () => {
  const { address } = await startServer();
  const [owner, other] = [new Client(address), new Client(address)];
  const { id } = await owner.call({ op: 'makeVec', env: SMALL, count: 5 });
  await owner.call({ op: 'make', env: SMALL });
  await other.call({ op: 'cancel', request: id });
  expect((await owner.usage()).games).toBe(6);
  await owner.call({ op: 'cancel', request: id });
  expect((await owner.usage()).games).toBe(1);
});

test('a process exits once its server has closed, even if the garbage is collected at once', () => {
  const program = `
    import { serve } from './dist/bridge/index.js';
    import { Dealer } from 'zeromq';
    for (let round = 0; round < 5; round++) {
      const server = await serve();
      const client = new Dealer({ linger: 0 });
      client.connect(server.address);
      await client.send('{}');
      await client.receive();
      client.close();
      await server.close();
      gc();
    }`;
  const args = ['--expose-gc', '--input-type=module', '--eval', program];
  expect(spawnSync(process.execPath, args, { timeout: 60_000 }).status).toBe(0);
});
