// One game: with one player (`make`), or with ghosts that are players too (`makeParallel`).
import { z } from 'zod';
import { type Env, INFO_KEYS, make, makeParallel, type ParallelEnv } from '../../env/index.js';
import type { ObservationArray } from '../../env/core/spaces.js';
import { type Reply, requirePayload, seedSchema } from '../protocol.js';
import {
  fieldReader,
  jsonObject,
  MAKE_FIELDS,
  memoryOf,
  type Operation,
  pictureReply,
  withoutFields,
  RENDER_FIELDS,
  RESET_FIELDS,
  type SessionFactory,
  withinQuota,
} from './session.js';

const readMake = fieldReader(MAKE_FIELDS);
const readReset = fieldReader(RESET_FIELDS);
const readRestore = fieldReader({ seed: seedSchema.optional() });
const readRender = fieldReader(RENDER_FIELDS);
const readAction = fieldReader({ action: z.number() });
const readActions = fieldReader({ actions: jsonObject<Record<string, number>>() });

type Start = ReturnType<Env['reset']>;
type Outcome = Start & Partial<ReturnType<Env['step']>>;
type ParallelOutcome = ReturnType<ParallelEnv['reset']> & Partial<ReturnType<ParallelEnv['step']>>;

export const makeSingleSession: SessionFactory = (args, quota) => {
  const { env: id, options } = readMake(args);
  quota.require('games', 1);
  const env = make(id, withinQuota(options, quota));
  const reply = (outcome: Outcome): Reply => ({
    fields: playerFields(outcome, env.actionMask()),
    frames: [toFrame(outcome.observation)],
  });
  return {
    games: 1,
    ...memoryOf(env, options),
    description: { observationSpace: env.observationSpace, ...describe(env) },
    operations: {
      step: (fields) => reply(env.step(readAction(fields).action)),
      reset: (fields) => reply(env.reset(readReset(fields))),
      restore: (fields, payload) =>
        reply(env.restore(requirePayload(payload, 'the snapshot'), readRestore(fields))),
      ...readOnlyOperations(env),
    },
  };
};

export const makeParallelSession: SessionFactory = (args, quota) => {
  const { env: id, options } = readMake(args);
  quota.require('games', 1);
  const env = makeParallel(id, withinQuota(options, quota));
  const agents = [...env.agents];
  const reply = ({ observations, infos, rewards, terminated, truncated }: ParallelOutcome): Reply => {
    const players = agents.map((agent) =>
      playerFields(
        {
          info: infos[agent],
          reward: rewards?.[agent],
          terminated: terminated?.[agent],
          truncated: truncated?.[agent],
        },
        env.actionMask(agent),
      ),
    );
    return { fields: { players }, frames: agents.map((agent) => toFrame(observations[agent])) };
  };
  return {
    games: 1,
    ...memoryOf(env, options),
    description: {
      agents,
      observationSpaces: agents.map((agent) => env.observationSpace(agent)),
      ...describe(env),
    },
    operations: {
      step: (fields) => reply(env.step(readActions(fields).actions)),
      reset: (fields) => reply(env.reset(readReset(fields))),
      restore: (fields, payload) =>
        reply(env.restore(requirePayload(payload, 'the snapshot'), readRestore(fields))),
      ...readOnlyOperations(env),
    },
  };
};

function describe({ actionSpace, maxSteps, warnings }: Env | ParallelEnv): object {
  return { actionSpace, maxSteps, warnings, infoKeys: INFO_KEYS };
}

/** A reset has no reward and no flags, and JSON leaves out what is undefined. */
function playerFields(outcome: Omit<Outcome, 'observation'>, mask: Uint8Array): object {
  const { reward, terminated, truncated, info } = outcome;
  return { reward, terminated, truncated, info: INFO_KEYS.map((key) => info[key]), actionMask: [...mask] };
}

function toFrame(observation: ObservationArray | number): ArrayBufferView {
  return typeof observation === 'number' ? Int32Array.of(observation) : observation;
}

/** The operations that leave the game as it is. */
function readOnlyOperations(env: Env | ParallelEnv): Record<string, Operation> {
  return {
    state: withoutFields(() => ({ fields: { state: env.state() } })),
    snapshot: withoutFields(() => ({ frames: [env.snapshot()] })),
    episodeSeed: withoutFields(() => ({ fields: { seed: env.episodeSeed() } })),
    replay: withoutFields(() => ({ fields: { replay: env.replay() } })),
    render(fields) {
      const { mode, tileSize } = readRender(fields);
      return mode === 'ansi'
        ? { fields: { text: env.render('ansi') } }
        : pictureReply(env.render('rgb', { tileSize }));
    },
  };
}
