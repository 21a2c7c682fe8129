// From `train`'s options to what a run begins with.
import { PacmanGymError } from '../../env/core/errors.js';
import { agentNameOf, openTrainedAgent, sideOf } from '../load.js';
import { findOpponent, onOpponentsGame } from './opponents.js';
import { makePlan, type Plan, PLAN_OPTIONS, type PlanOptions, resumePlan } from './plan.js';
import type { RunStart } from './run.js';
import { readCheckpoint } from './run-folder.js';
import type { TrainOptions } from './run-options.js';
import { planWarmStart } from './warm-start.js';

export function newStart(options: TrainOptions): RunStart {
  const planOptions: PlanOptions = Object.fromEntries(
    Object.entries(options).filter(([name]) => name in PLAN_OPTIONS.shape),
  );
  if (options.from === undefined)
    return { plan: onOpponentsGame(withSides(makePlan(planOptions), options), options.env) };
  const from = openTrainedAgent(sideOf(options.from, options.player ?? 'pacman'));
  const player = options.player ?? (options.selfPlay ? undefined : from.player);
  const plan = planWarmStart(agentNameOf(options.from), from, {
    ...planOptions,
    player,
    selfPlay: options.selfPlay,
  });
  return { plan: withSides(plan, { ...options, player }), from };
}

/** Adds who learns, and against whom. */
function withSides(plan: Plan, { player, opponents, selfPlay }: TrainOptions): Plan {
  const refuseIf = (isWrong: unknown, message: string): void => {
    if (isWrong) throw new PacmanGymError(message);
  };
  const isGhosts = player === 'ghosts';
  const { algo } = plan;
  refuseIf(selfPlay && player, 'Self-play trains both sides. Leave the player out.');
  refuseIf(
    (isGhosts || selfPlay) && algo !== 'ppo',
    `Only ppo can train the ghosts, not ${algo}. Leave the algorithm out.`,
  );
  refuseIf(
    isGhosts && !opponents,
    'The ghosts need a Pac-Man to learn against. Name an opponent, such as ppo-classic.',
  );
  refuseIf(
    opponents && algo !== 'ppo' && algo !== 'dqn',
    `${algo} learns only against the built-in ghosts. Use ppo or dqn, or leave the opponents out.`,
  );
  return {
    ...plan,
    ...(isGhosts && { player }),
    ...(opponents && {
      opponents: opponents.map((name) => findOpponent(name, isGhosts ? 'pacman' : 'ghosts')),
    }),
    ...(selfPlay && { selfPlay }),
  };
}

/** The agent that the run started from is not opened again, and nor are trained opponents, so they may be gone. */
export function resumedStart(folder: string, options: TrainOptions): Required<Omit<RunStart, 'from'>> {
  const saved = readCheckpoint(folder);
  const from = options.from && agentNameOf(options.from);
  return {
    plan: resumePlan(saved.plan, { ...options, from, opponents: options.opponents?.map(agentNameOf) }),
    saved,
  };
}
