// What a client can ask of the built-in and shipped agents, as plain data that a planner's thread is sent.
import { z } from 'zod';
import { Status } from '../../env/batch/step-context.js';
import { without } from '../../env/config/options.js';
import type { Setup } from '../../env/config/setup.js';
import { type ActionsJob, type Fields, requirePayload, seedSchema } from '../protocol.js';
import { fieldReader, jsonObject, MAKE_FIELDS, refuseFields, withStepLimit } from '../sessions/session.js';

const readAgent = fieldReader({ agent: z.string() });
const readEvaluate = fieldReader({
  ...MAKE_FIELDS,
  name: z.string(),
  agent: z.string().optional(),
  ghosts: z.union([z.string(), jsonObject<object>()], 'Expected a name or an object').optional(),
  episodes: z.int().min(1),
  seed: seedSchema.optional(),
  batchSize: z.int().min(1).optional(),
  maxEpisodeSteps: z.int().min(1).optional(),
});
const readSolve = fieldReader({
  ...MAKE_FIELDS,
  discount: z.number().optional(),
  maxStates: z.number().optional(),
  agents: z.array(z.string()).default([]),
});

export type EvaluateJob = { readonly kind: 'evaluate' } & ReturnType<typeof readEvaluate>;
export type SolveJob = { readonly kind: 'solve' } & ReturnType<typeof readSolve>;
export type Job =
  ActionsJob | EvaluateJob | SolveJob | { readonly kind: 'step'; readonly actions: Uint8Array };

export const EXPERT_OPERATIONS: Readonly<Record<string, (args: Fields, payload?: Uint8Array) => Job>> = {
  evaluate: (args) => ({ kind: 'evaluate', ...withStepLimit(readEvaluate(args)) }),
  evaluateStep(args, payload) {
    refuseFields(args);
    return { kind: 'step', actions: requirePayload(payload, 'one byte for each action') };
  },
  solve: (args) => ({ kind: 'solve', ...readSolve(args) }),
};

const NOT_OF_THE_GAME = [
  ...['observation', 'frameStack', 'players', 'ghostObservation', 'ghostFrameStack'],
  ...['autoresetMode', 'copy', 'threads', 'memoryLimit'],
];

/** A session's `expertActions`. The agent is given a snapshot, so the games may go on while it plans. */
export function actionsJob(
  args: Fields,
  envs: { readonly setup: Setup; readonly status: Uint8Array; snapshot(): Uint8Array },
): ActionsJob {
  const { setup, status } = envs;
  return {
    kind: 'actions',
    ...readAgent(args),
    env: setup.id,
    options: without(setup.options, NOT_OF_THE_GAME),
    players: setup.options.players ?? ['pacman'],
    count: status.length,
    playing: [...status.keys()].filter((slot) => status[slot] === Status.Playing),
    snapshot: envs.snapshot(),
  };
}
