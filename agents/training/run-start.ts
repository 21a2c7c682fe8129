// From `train`'s options to what a run begins with.
import { agentNameOf, openTrainedAgent } from '../load.js';
import { makePlan, PLAN_OPTIONS, type PlanOptions, resumePlan } from './plan.js';
import type { RunStart } from './run.js';
import { readCheckpoint } from './run-folder.js';
import type { TrainOptions } from './run-options.js';
import { planWarmStart } from './warm-start.js';

export function newStart(options: TrainOptions): RunStart {
  const planOptions: PlanOptions = Object.fromEntries(
    Object.entries(options).filter(([name]) => name in PLAN_OPTIONS.shape),
  );
  if (options.from === undefined) return { plan: makePlan(planOptions) };
  const from = openTrainedAgent(options.from);
  return { plan: planWarmStart(agentNameOf(options.from), from, planOptions), from };
}

/** The agent that the run started from is not opened again, so it may be gone. */
export function resumedStart(folder: string, options: TrainOptions): Required<Omit<RunStart, 'from'>> {
  const saved = readCheckpoint(folder);
  const from = options.from && agentNameOf(options.from);
  return { plan: resumePlan(saved.plan, { ...options, from }), saved };
}
