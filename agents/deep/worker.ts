// A worker thread of a training run. It builds the same learner as the main thread, and does its parts of each job.
import { serve } from '../../env/threads/serve.js';
import type { Blueprint } from './blueprint.js';
import { DQN } from './dqn.js';
import { PPO } from './ppo.js';
import type { Recipe } from './recipe.js';
import { type Request, Threads } from './threads.js';
import { createWorkspace } from './workspace.js';

await serve((blueprint: Blueprint, thread) => {
  const recipe: Recipe = { ppo: PPO, dqn: DQN }[blueprint.algo];
  const threads = new Threads(blueprint.threads, thread);
  recipe.create(createWorkspace(blueprint, threads), blueprint.hyperparameters);
  return { answer: (request: Request) => threads.serve(request) };
});
