// Who `benchmark run` enters: one of our trainers, an agent that needs no training, or a user's learner.
import { basename, extname } from 'node:path';
import { isModulePath } from '../agents/agent-module.js';
import type { BenchmarkLearner } from '../agents/benchmark/run.js';
import { trainWithin, type TrainWithinOptions } from '../agents/benchmark/train-within.js';
import { BUILT_IN_AGENTS } from '../agents/built-in.js';
import { loadAgent } from '../agents/load.js';
import { PacmanGymError, show, suggest } from '../env/core/errors.js';
import { importFile } from '../env/threads/own-parts.js';
import type { Hyperparameters } from './flags.js';
import { showProgress } from './progress.js';

export interface EntrantFlags extends Pick<TrainWithinOptions, 'algo' | 'threads'> {
  hyper?: Hyperparameters;
  agent?: string;
  learner?: string;
}

/** The name and the notes are defaults, which flags go over. */
interface Entrant {
  name: string;
  notes?: string;
  learner: BenchmarkLearner;
}

export function chooseEntrant(flags: EntrantFlags): Entrant | Promise<Entrant> {
  if (flags.agent !== undefined) return untrained(flags.agent);
  return flags.learner === undefined ? ourTrainer(flags) : ownLearner(flags.learner);
}

function ourTrainer({ algo = 'ppo', hyper: hyperparameters, threads }: EntrantFlags): Entrant {
  const changes = Object.entries(hyperparameters ?? {}).map(
    ([key, value]) => `${key}=${JSON.stringify(value)}`,
  );
  return {
    name: algo,
    notes: [`pacman-gym's ${algo.toUpperCase()}`, ...changes].join(', '),
    async learner(run) {
      const display = showProgress();
      return trainWithin(run, { algo, hyperparameters, threads, onProgress: display.update }).finally(
        display.stop,
      );
    },
  };
}

async function untrained(source: string): Promise<Entrant> {
  if (!BUILT_IN_AGENTS.includes(source) && !isModulePath(source)) {
    throw new PacmanGymError(
      `--agent takes a .js file or an agent that needs no training, not ${show(source)}. ${suggest(source, BUILT_IN_AGENTS)} ` +
        'A saved agent was not trained within the budget, so give its training as --learner.',
    );
  }
  const agent = await loadAgent(source);
  return { name: agent.name, learner: () => agent };
}

async function ownLearner(path: string): Promise<Entrant> {
  const { default: learner } = (await importFile(path)).exports;
  if (typeof learner === 'function')
    return { name: basename(path, extname(path)), learner: learner as BenchmarkLearner };
  throw new PacmanGymError(
    `${path} must have a learner as its default export: a function from a run to an agent. For an agent, use --agent.`,
  );
}
