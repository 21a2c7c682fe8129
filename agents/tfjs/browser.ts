// What `pacman-gym/agents/tfjs` gives a browser: training and agent files, with nothing from Node.
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { unknownName } from '../../env/core/errors.js';
import { record } from '../../env/core/validate.js';
import type { Agent } from '../agent.js';
import { formatAgentFile, parseAgentFile, readAgent } from '../training/agent-file.js';
import { checkTrainingOptions } from '../training/options.js';
import { makePlan, type Plan, PLAN_OPTIONS, type PlanOptions, resumePlan } from '../training/plan.js';
import { type Metrics, Training, type TrainingState } from '../training/training.js';
import { dqn, ppo } from './algorithms.js';
import { type ModelFactory, OWN_CODE_OPTIONS, type OwnCode } from './own-code.js';

export type { RewardFunction } from '../deep/own-reward.js';
export { inputShapeOf } from '../deep/architecture.js';
export { toTensor } from './observations.js';
export { useWasm } from './wasm.js';
export type { Metrics, ModelFactory };

export interface TrainerOptions extends PlanOptions, OwnCode {
  /** Default: 'ppo'. */
  algo?: 'ppo' | 'dqn';
  /** Goes on from a trainer's `checkpoint()`. Only the budget may differ from that run's. */
  resume?: TrainerCheckpoint;
}

/** Plain data and typed arrays, which `postMessage` and IndexedDB take as they are. */
export interface TrainerCheckpoint {
  readonly plan: Plan;
  readonly state: TrainingState;
}

const TRAINER_OPTIONS = record({
  ...PLAN_OPTIONS.shape,
  ...OWN_CODE_OPTIONS,
  resume: z.object({ plan: z.looseObject({}), state: z.looseObject({}) }).optional(),
});

/** A run that the caller drives, so that a page or a worker can do other things between rounds. */
export interface Trainer {
  /** Plays and learns for one round. The budget is used up when `progress` is 1. */
  learn(): Metrics;
  /** The agent as it is now, as the text of an agent.json. */
  save(): string;
  /** All that `resume` needs. */
  checkpoint(): TrainerCheckpoint;
  /** Frees the network. */
  dispose(): void;
}

/** Sets up PPO or DQN: on the kernels for our own MLP, and else on whichever backend TF.js is using. */
export function createTrainer(options: TrainerOptions = {}): Trainer {
  checkTrainingOptions(TRAINER_OPTIONS, options);
  const { model, reward, resume, ...planOptions } = options;
  const plan = resume ? resumePlan(resume.plan, planOptions) : makePlan(planOptions);
  if (plan.algo !== 'ppo' && plan.algo !== 'dqn')
    throw unknownName('network algo', plan.algo, ['ppo', 'dqn']);
  const algorithm = { ppo, dqn }[plan.algo]({ model, reward });
  const backend = algorithm.fitsKernels?.(plan) ? 'kernels' : tf.getBackend();
  const training = new Training(algorithm, plan, undefined, resume?.state);
  if (resume) training.loadState(resume.state);
  return {
    learn() {
      if (training.progress < 1) training.learn();
      return training.metrics();
    },
    save: () => formatAgentFile(training.agentFile(backend)),
    checkpoint: () => ({ plan: training.plan, state: training.saveState() }),
    dispose: () => training.dispose(),
  };
}

/** The agent in the text of an agent.json. It is named after its algorithm unless `name` is given. */
export async function parseAgent(text: string, name?: string): Promise<Agent> {
  return readAgent(parseAgentFile(text), name);
}
