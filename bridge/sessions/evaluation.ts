// An evaluation whose actions come from the client. Its seeds, order of play and statistics are the same as in Node.
import { z } from 'zod';
import { EvaluationRun } from '../../evaluation/index.js';
import { ACTION_SPACE } from '../../env/core/spaces.js';
import { type Reply, requirePayload, seedSchema } from '../protocol.js';
import { fieldReader, MAKE_FIELDS, plain, readNothing, type SessionMaker } from './session.js';

const readMake = fieldReader({
  ...MAKE_FIELDS,
  episodes: z.int().min(1),
  seed: seedSchema.optional(),
  batchSize: z.int().min(1),
});
const readName = fieldReader({ name: z.string() });

export const makeEvaluationSession: SessionMaker = (args, allowance) => {
  const { env: id, ...settings } = readMake(args);
  const games = Math.min(settings.episodes, settings.batchSize);
  allowance.require('games', games);
  const run = new EvaluationRun(id, { ...settings, memoryLimit: allowance.memoryBytes });
  const turns = (): Reply => {
    const { observations, actionMasks } = run.observe();
    return {
      fields: { episodes: run.active.map(({ episode }) => episode) },
      frames: [observations, actionMasks],
    };
  };
  const { observationSpace, memoryBytes, warnings } = run.envs;
  return {
    games,
    memoryBytes,
    description: { observationSpace, actionSpace: ACTION_SPACE, warnings },
    operations: {
      turns: plain(turns),
      step(fields, payload) {
        readNothing(fields);
        run.step(requirePayload(payload, 'one byte for each action'));
        return turns();
      },
      results: (fields) => ({ fields: { results: run.results(readName(fields).name) } }),
    },
  };
};
