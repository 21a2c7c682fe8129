// A batch of games, with one message a step for all of them: for Pac-Man alone (`makeVec`), or for a team
// (`makeParallelVec`).
import { z } from 'zod';
import type { ManyGames } from '../../env/api/many-games.js';
import { setUpParallel } from '../../env/config/players.js';
import { VEC_OPTIONS } from '../../env/config/options.js';
import { infoKeysOf } from '../../env/core/info.js';
import { makeParallelVec, makeVec } from '../../env/index.js';
import { makeThreadedParallelVec, makeThreadedVec, type Threaded } from '../../env/threads/index.js';
import { actionsJob } from '../experts/jobs.js';
import { RequestError, requirePayload, seedSchema } from '../protocol.js';
import { CAN_SHARE } from '../shared-memory.js';
import type { Quota } from '../usage.js';
import { BatchReplies } from './batch-replies.js';
import { trainingGamesOf } from './benchmark.js';
import { globalStates, stateSpaceOf } from './global-state.js';
import { RENDER_FIELDS, renderReply } from './pictures.js';
import {
  describeEnv,
  fieldReader,
  MAKE_FIELDS,
  memoryOf,
  refuseFields,
  RESET_FIELDS,
  type Session,
  type SessionFactory,
  withinQuota,
  withoutFields,
  withStepLimit,
} from './session.js';

/** What a compiled batch costs whatever its size, as measured over 500 small ones. */
const WASM_INSTANCE_BYTES = 128 * 1024;

const readMake = fieldReader({
  ...MAKE_FIELDS,
  count: z.int().min(1),
  threads: z.int().min(1).default(1),
  maxEpisodeSteps: z.int().min(1).optional(),
});
const readReset = fieldReader({
  ...RESET_FIELDS,
  seed: z.union([seedSchema, z.array(seedSchema.nullable())], 'Expected a seed or a list of them').optional(),
});
const readNextEpisodes = fieldReader({
  games: z.array(z.number()).optional(),
  variantIds: z.array(z.number().nullable()).optional(),
  mazeIds: z.array(z.number().nullable()).optional(),
});
const readIndex = fieldReader({ index: z.number() });
const readSnapshot = fieldReader({ index: z.number().optional() });
const readRestore = fieldReader({ index: z.number().optional(), seed: seedSchema.optional() });
const readRender = fieldReader({ ...RENDER_FIELDS, index: z.number() });

type Making = ReturnType<typeof readMake>;

export const makeVectorSession: SessionFactory = ({ benchmarkRun, ...args }, quota, sessionOf) => {
  const making = withStepLimit(readMake(args));
  const make = benchmarkRun === undefined ? makeVec : trainingGamesOf(sessionOf(benchmarkRun), making);
  const envs = makeBatch(making, quota, make, makeThreadedVec);
  const description = { observationSpace: envs.observationSpace };
  return batchSession(envs, making, quota, description, (actions) => envs.step(actions));
};

export const makeParallelVectorSession: SessionFactory = (args, quota) => {
  const making = withStepLimit(readMake(args), (id, options) => setUpParallel(id, options, VEC_OPTIONS));
  const envs = makeBatch(making, quota, makeParallelVec, makeThreadedParallelVec);
  const { agents, numEnvs: count, setup } = envs;
  const observationSpaces = agents.map((agent) => envs.observationSpace(agent));
  const description = { agents, observationSpaces, stateSpace: stateSpaceOf(setup) };
  const session = batchSession(envs, making, quota, description, (actions) => {
    if (actions.length !== agents.length * count) {
      throw new RequestError(
        'input',
        `Expected ${count} actions for each of ${agents.length} agents, but got ${actions.length} in all.`,
      );
    }
    const rows = agents.map(
      (agent, row) => [agent, actions.subarray(row * count, (row + 1) * count)] as const,
    );
    envs.step(Object.fromEntries(rows));
  });
  const globalState = withoutFields(() => ({
    frames: [globalStates(setup, count, (slot) => envs.game(slot))],
  }));
  return { ...session, operations: { ...session.operations, globalState } };
};

function makeBatch<Envs>(
  { env: id, count, options, threads }: Making,
  quota: Quota,
  make: (id: string, count: number, options: object) => Envs,
  makeThreaded: (id: string, count: number, options: object) => NoInfer<Envs> & Threaded,
): Envs & Partial<Threaded> {
  quota.require('games', count);
  // The server's own thread takes a share too.
  const workers = Math.min(threads, count) - 1;
  quota.require('threads', workers);
  const settings = { ...withinQuota(options, quota), copy: false };
  return (
    workers > 0 ? makeThreaded(id, count, { ...settings, threads }) : make(id, count, settings)
  ) as Envs & Partial<Threaded>;
}

/** All but the spaces and the step is the same for one player and for several. */
function batchSession(
  envs: ManyGames<unknown> & Partial<Threaded>,
  { options }: Making,
  quota: Quota,
  spaces: object,
  step: (actions: Uint8Array) => void,
): Session {
  const { setup, numEnvs, autoresetMode, threads = 1 } = envs;
  const replies = new BatchReplies(envs.ownResults, infoKeysOf(setup.hasVariants), step);
  const instanceBytes = envs.isCompiled ? WASM_INSTANCE_BYTES : 0;
  return {
    games: numEnvs,
    threads: threads - 1,
    close() {
      replies.unshare();
      envs.close?.();
    },
    ...memoryOf(envs, options, () => replies.memoryBytes + instanceBytes),
    description: {
      ...spaces,
      ...describeEnv(setup),
      autoresetMode,
      booleanInfoKeys: ['cleared'],
      sharedBytes: CAN_SHARE ? replies.sharedBytes : undefined,
    },
    operations: {
      step(fields, payload) {
        refuseFields(fields);
        return replies.step(requirePayload(payload, 'one byte for each action'));
      },
      stepMailbox: withoutFields(() => replies.stepMailbox()),
      reset(fields, mask) {
        envs.reset({ ...readReset(fields), mask });
        return replies.afterStart();
      },
      restore(fields, payload) {
        envs.restore(requirePayload(payload, 'the snapshot'), readRestore(fields));
        return replies.afterStart();
      },
      setNextEpisodes(fields) {
        envs.setNextEpisodes(readNextEpisodes(fields));
        return {};
      },
      share: withoutFields(() => replies.share(quota)),
      unshare: withoutFields(() => {
        replies.unshare();
        return {};
      }),
      expertActions: (fields) => actionsJob(fields, envs),
      snapshot: (fields) => ({ frames: [envs.snapshot(readSnapshot(fields).index)] }),
      state: (fields) => ({ fields: { state: envs.state(readIndex(fields).index) } }),
      episodeSeed: (fields) => ({ fields: { seed: envs.episodeSeed(readIndex(fields).index) } }),
      render(fields) {
        const { index, ...settings } = readRender(fields);
        return renderReply(settings, envs.game(index), setup.extent);
      },
    },
  };
}
