// One game: with one player (`make`), or with ghosts that are players too (`makeParallel`).
import { z } from 'zod';
import type { OneGame } from '../../env/api/one-game.js';
import {
  type Env,
  type EnvOptions,
  type Info,
  make,
  makeParallel,
  type ParallelEnv,
} from '../../env/index.js';
import type { ObservationArray } from '../../env/core/spaces.js';
import { infoKeysOf } from '../../env/core/info.js';
import { actionsJob } from '../experts/jobs.js';
import { type Reply, requirePayload, seedSchema } from '../protocol.js';
import { globalStates, stateSpaceOf } from './global-state.js';
import { RENDER_FIELDS, renderReply } from './pictures.js';
import {
  describeEnv,
  fieldReader,
  jsonObject,
  MAKE_FIELDS,
  memoryOf,
  type Operation,
  withoutFields,
  RESET_FIELDS,
  type Session,
  type SessionFactory,
  withinQuota,
} from './session.js';

const readMake = fieldReader(MAKE_FIELDS);
const readReset = fieldReader(RESET_FIELDS);
const readRestore = fieldReader({ seed: seedSchema.optional() });
const readRender = fieldReader(RENDER_FIELDS);
const readAction = fieldReader({ action: z.number() });
const readActions = fieldReader({ actions: jsonObject<Record<string, number>>() });

type Outcome = ReturnType<Env['reset']> & Partial<ReturnType<Env['step']>>;
type ParallelOutcome = ReturnType<ParallelEnv['reset']> & Partial<ReturnType<ParallelEnv['step']>>;

export const makeSingleSession: SessionFactory = (args, quota) => {
  const { env: id, options } = readMake(args);
  quota.require('games', 1);
  const env = make(id, withinQuota(options, quota));
  const infoKeys = infoKeysOf(env.setup.hasVariants);
  const reply = (outcome: Outcome): Reply => ({
    fields: playerFields(outcome, infoKeys, env.actionMask()),
    frames: [toFrame(outcome.observation)],
  });
  const step: Operation = (fields) => reply(env.step(readAction(fields).action));
  return sessionOf(env, options, { observationSpace: env.observationSpace }, { step }, reply);
};

export const makeParallelSession: SessionFactory = (args, quota) => {
  const { env: id, options } = readMake(args);
  quota.require('games', 1);
  const env = makeParallel(id, withinQuota(options, quota));
  const infoKeys = infoKeysOf(env.setup.hasVariants);
  const agents = [...env.agents];
  const reply = ({ observations, infos, rewards, terminated, truncated }: ParallelOutcome): Reply => {
    const players = agents.map((agent) => {
      const ending = { terminated: terminated?.[agent], truncated: truncated?.[agent] };
      return playerFields(
        { info: infos[agent], reward: rewards?.[agent], ...ending },
        infoKeys,
        env.actionMask(agent),
      );
    });
    return { fields: { players }, frames: agents.map((agent) => toFrame(observations[agent])) };
  };
  const step: Operation = (fields) => reply(env.step(readActions(fields).actions));
  const observationSpaces = agents.map((agent) => env.observationSpace(agent));
  const spaces = { agents, observationSpaces, stateSpace: stateSpaceOf(env.setup) };
  const globalState = withoutFields(() => ({ frames: [globalStates(env.setup, 1, () => env.game())] }));
  return sessionOf(env, options, spaces, { step, globalState }, reply);
};

/** All but the spaces and a few operations is the same for one player and for several. */
function sessionOf<Start>(
  env: OneGame<Start>,
  options: EnvOptions,
  spaces: object,
  ownOperations: Session['operations'],
  reply: (start: Start) => Reply,
): Session {
  return {
    games: 1,
    ...memoryOf(env, options),
    description: { ...spaces, ...describeEnv(env.setup) },
    operations: {
      ...ownOperations,
      reset: (fields) => reply(env.reset(readReset(fields))),
      restore: (fields, payload) =>
        reply(env.restore(requirePayload(payload, 'the snapshot'), readRestore(fields))),
      state: withoutFields(() => ({ fields: { state: env.state() } })),
      snapshot: withoutFields(() => ({ frames: [env.snapshot()] })),
      episodeSeed: withoutFields(() => ({ fields: { seed: env.episodeSeed() } })),
      replay: withoutFields(() => ({ fields: { replay: env.replay() } })),
      render: (fields) => renderReply(readRender(fields), env.game(), env.setup.extent),
      expertActions: (fields) => actionsJob(fields, env),
    },
  };
}

/** A reset has no reward and no flags, and JSON leaves out what is undefined. */
function playerFields(
  outcome: Omit<Outcome, 'observation'>,
  infoKeys: (keyof Info)[],
  mask: Uint8Array,
): object {
  const { reward, terminated, truncated, info } = outcome;
  return { reward, terminated, truncated, info: infoKeys.map((key) => info[key]), actionMask: [...mask] };
}

function toFrame(observation: ObservationArray | number): ArrayBufferView {
  return typeof observation === 'number' ? Int32Array.of(observation) : observation;
}
