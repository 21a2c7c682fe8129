// An evaluation whose actions come from the client. Its seeds, order of play and statistics are the same as in Node.
import { z } from 'zod';
import { EvaluationRun } from '../../evaluation/index.js';
import { ACTION_SPACE } from '../../env/core/spaces.js';
import { type Reply, requirePayload, seedSchema } from '../protocol.js';
import {
  fieldReader,
  MAKE_FIELDS,
  type Operation,
  refuseFields,
  type Session,
  type SessionFactory,
  withoutFields,
  withStepLimit,
} from './session.js';

const readMake = fieldReader({
  ...MAKE_FIELDS,
  episodes: z.int().min(1),
  seed: seedSchema.optional(),
  batchSize: z.int().min(1),
  maxEpisodeSteps: z.int().min(1).optional(),
});
const readName = fieldReader({ name: z.string() });

export const makeEvaluationSession: SessionFactory = (args, quota) => {
  const { env: id, options, episodes, seed, batchSize } = withStepLimit(readMake(args));
  quota.require('games', Math.min(episodes, batchSize));
  const run = new EvaluationRun(id, { options, episodes, seed, batchSize, memoryLimit: quota.memoryBytes });
  const session = turnsSession(run);
  const results: Operation = (fields) => ({ fields: { results: run.results(readName(fields).name) } });
  return { ...session, operations: { ...session.operations, results } };
};

/** Deals out the turns of an evaluation, and takes the client's actions. `onTurns` hears before it sees any. */
export function turnsSession(run: EvaluationRun, onTurns?: () => void): Session {
  const turns = (): Reply => {
    onTurns?.();
    const { observations, actionMasks } = run.observe();
    return {
      fields: { episodes: run.active.map(({ episode }) => episode) },
      frames: [observations, actionMasks],
    };
  };
  const { numEnvs, observationSpace, warnings } = run.envs;
  return {
    games: numEnvs,
    memoryBytes: () => Math.ceil(run.memoryBytes),
    description: { observationSpace, actionSpace: ACTION_SPACE, warnings },
    operations: {
      turns: withoutFields(turns),
      step(fields, payload) {
        refuseFields(fields);
        run.step(requirePayload(payload, 'one byte for each action'));
        return turns();
      },
    },
  };
}
