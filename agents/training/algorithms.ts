import type { Algorithm } from './learner.js';

export type AlgorithmName = 'ppo' | 'dqn' | 'q' | 'linear-q';

interface Entry {
  readonly usesTfjs: boolean;
  /** Loaded on demand, so that only networks pay for TF.js. */
  load(): Promise<Algorithm>;
}

export const ALGORITHMS: Record<AlgorithmName, Entry> = {
  ppo: { usesTfjs: true, load: async () => (await import('../tfjs/algorithms.js')).ppo() },
  dqn: { usesTfjs: true, load: async () => (await import('../tfjs/algorithms.js')).dqn() },
  q: { usesTfjs: false, load: async () => (await import('../tabular/q.js')).qLearning },
  'linear-q': { usesTfjs: false, load: async () => (await import('../tabular/linear-q.js')).linearQ },
};

export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as AlgorithmName[];
