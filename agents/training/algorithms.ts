import type { Algorithm } from './learner.js';

interface Entry {
  readonly usesTfjs: boolean;
  /** Loaded on demand, so that only networks pay for TF.js. */
  load(): Promise<Algorithm>;
}

export const ALGORITHMS = {
  ppo: { usesTfjs: true, load: async () => (await import('../tfjs/ppo.js')).ppo() },
  dqn: { usesTfjs: true, load: async () => (await import('../tfjs/dqn.js')).dqn() },
  q: { usesTfjs: false, load: async () => (await import('../tabular/q.js')).qLearning },
  'linear-q': { usesTfjs: false, load: async () => (await import('../tabular/linear-q.js')).linearQ },
} satisfies Record<string, Entry>;

export type AlgorithmName = keyof typeof ALGORITHMS;
export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as AlgorithmName[];
