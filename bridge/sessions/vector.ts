// A batch of games (`makeVec`): one message a step for all of them.
import { z } from 'zod';
import { type Info, makeVec, type VecStep } from '../../env/index.js';
import { makeThreadedVec } from '../../env/threads/index.js';
import { type Reply, requirePayload, seedSchema } from '../protocol.js';
import {
  fieldReader,
  infoKeysIn,
  MAKE_FIELDS,
  memoryOf,
  refuseFields,
  RENDER_FIELDS,
  renderReply,
  RESET_FIELDS,
  type SessionFactory,
  withinQuota,
} from './session.js';

/** What a compiled batch costs whatever its size, as measured over 500 small ones. */
const WASM_INSTANCE_BYTES = 128 * 1024;

const readMake = fieldReader({ ...MAKE_FIELDS, count: z.int().min(1), threads: z.int().min(1).optional() });
const readReset = fieldReader({
  ...RESET_FIELDS,
  seed: z.union([seedSchema, z.array(seedSchema.nullable())], 'Expected a seed or a list of them').optional(),
});
const readIndex = fieldReader({ index: z.number() });
const readSnapshot = fieldReader({ index: z.number().optional() });
const readRestore = fieldReader({ index: z.number().optional(), seed: seedSchema.optional() });
const readRender = fieldReader({ ...RENDER_FIELDS, index: z.number() });

export const makeVectorSession: SessionFactory = (args, quota) => {
  const { env: id, count, options, threads = 1 } = readMake(args);
  quota.require('games', count);
  // The server's own thread takes a share too.
  const workers = Math.min(threads, count) - 1;
  quota.require('threads', workers);
  const settings = { ...withinQuota(options, quota), copy: false };
  const threaded = workers > 0 ? makeThreadedVec(id, count, { ...settings, threads }) : undefined;
  const envs = threaded ?? makeVec(id, count, settings);
  const instanceBytes = 'isCompiled' in envs && envs.isCompiled ? WASM_INSTANCE_BYTES : 0;
  const infoKeys = infoKeysIn(id, options);
  const infoTable = new Int32Array(infoKeys.length * count);

  // ZeroMQ sends these buffers by reference, and the next call rewrites them. That is safe because a client
  // either reads a reply before its next request to the session, or has given that reply up.
  const reply = (step: VecStep, finals: ArrayBufferView[] = []): Reply => {
    infoKeys.forEach((key, row) => infoTable.set(step.infos[key]!, row * count));
    const { observations, rewards, terminated, truncated, actionMasks } = step;
    return { lent: [observations, rewards, terminated, truncated, actionMasks, infoTable], frames: finals };
  };

  const { observationSpace, actionSpace, autoresetMode, maxSteps, warnings } = envs;
  return {
    games: count,
    threads: workers,
    close: () => threaded?.close(),
    ...memoryOf(envs, options, infoTable.byteLength + instanceBytes),
    description: {
      observationSpace,
      actionSpace,
      autoresetMode,
      maxSteps,
      warnings,
      infoKeys,
      booleanInfoKeys: ['cleared'],
    },
    operations: {
      step(fields, payload) {
        refuseFields(fields);
        const step = envs.step(requirePayload(payload, 'one byte for each action'));
        return reply(step, finalFrames(step, infoKeys));
      },
      reset: (fields, mask) => reply(envs.reset({ ...readReset(fields), mask })),
      restore: (fields, payload) =>
        reply(envs.restore(requirePayload(payload, 'the snapshot'), readRestore(fields))),
      snapshot: (fields) => ({ frames: [envs.snapshot(readSnapshot(fields).index)] }),
      state: (fields) => ({ fields: { state: envs.state(readIndex(fields).index) } }),
      episodeSeed: (fields) => ({ fields: { seed: envs.episodeSeed(readIndex(fields).index) } }),
      render(fields) {
        const { index, ...settings } = readRender(fields);
        return renderReply(settings, envs.game(index));
      },
    },
  };
};

/** In `same-step` mode, the last observations and infos of just the games that ended. */
function finalFrames(
  { terminated, truncated, finalObservations, finalInfos }: VecStep,
  infoKeys: (keyof Info)[],
): ArrayBufferView[] {
  if (!finalObservations || !finalInfos) return [];
  const ended: number[] = [];
  for (let game = 0; game < terminated.length; game++) {
    if (terminated[game] | truncated[game]) ended.push(game);
  }
  if (ended.length === 0) return [];

  const { buffer, byteOffset, byteLength } = finalObservations;
  const size = byteLength / terminated.length;
  const observations = Buffer.concat(
    ended.map((game) => new Uint8Array(buffer, byteOffset + game * size, size)),
  );
  const infos = new Int32Array(infoKeys.length * ended.length);
  infoKeys.forEach((key, row) => {
    ended.forEach((game, column) => (infos[row * ended.length + column] = finalInfos[key]![game]));
  });
  return [observations, infos];
}
