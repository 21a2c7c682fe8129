// One game in which a team steers the ghosts.
import type { ByAgent } from '../env/api/checks.js';
import { hasChoice } from '../env/api/match-env.js';
import { withTeam } from '../env/config/players.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import {
  type EnvOptions,
  makeParallel,
  type Observation,
  type ParallelEnv,
  type Seed,
} from '../env/index.js';
import type { Agent } from './agent.js';
import { checkAgent } from './check-agent.js';
import { checkFit } from './check-fit.js';
import { chooseGame, type GameChoice, viewOf, withViewOf } from './game-choice.js';
import { playOn, type TimeStep, turnsOf } from './play.js';

/** As `makeFor`, with the ghosts as agents too. Give null as `pacman` where a person plays him. */
export function makeMatch(pacman: Agent | null, team: Agent, id?: string, options?: EnvOptions): ParallelEnv {
  if (pacman !== null) checkAgent(pacman);
  checkAgent(team, 'ghosts');
  return makeMatchOn(pacman, team, chooseGame(pacman ? [pacman, team] : [team], id, options));
}

/** As `makeMatch`, for a game that is already chosen. */
export function makeMatchOn(pacman: Agent | null, team: Agent, game: GameChoice): ParallelEnv {
  const { id, options } = pacman ? withViewOf(pacman, game) : game;
  const env = makeParallel(id, withTeam(id, options, viewOf(team)));
  if (pacman) checkFit(pacman, { id, options }, env.observationSpace('pacman'));
  checkFit(team, { id, options }, env.observationSpace('ghost_0'));
  return env;
}

/**
 * Steers the ghosts in the episode that `env` has just begun. Call the result with each step's observations, for the
 * actions of the ghosts that have a choice.
 */
export function steerGhosts(
  env: ParallelEnv,
  team: Agent,
): (observations: ByAgent<Observation>) => Promise<ByAgent<number>> {
  checkAgent(team, 'ghosts');
  const ghosts = env.agents
    .filter((agent) => agent !== 'pacman')
    .map((agent) => ({ agent, turnAt: turnsOf(env, team, Number(agent.slice('ghost_'.length))) }));
  return async (observations) => {
    const actions: ByAgent<number> = {};
    for (const { agent, turnAt } of ghosts) {
      const turn = turnAt(observations[agent]);
      if (hasChoice(turn.actionMask)) actions[agent] = await team.act(turn);
    }
    return actions;
  };
}

/** As `playEpisode`, in an env from `makeMatch`. The time steps are Pac-Man's. */
export async function* playMatch(
  pacman: Agent,
  team: Agent,
  env: ParallelEnv,
  seed?: Seed,
): AsyncGenerator<TimeStep, void> {
  checkAgent(pacman);
  if (!env?.agents?.includes('pacman'))
    throw new PacmanGymError(
      `playMatch takes a parallel env, not ${show(env)}. makeMatch(pacman, team) makes one.`,
    );
  const start = env.reset({ seed });
  const steer = steerGhosts(env, team);
  let { observations } = start;
  yield* playOn(
    pacman,
    env,
    { observation: observations.pacman, info: start.infos.pacman },
    async (action) => {
      const step = env.step({ ...(await steer(observations)), pacman: action });
      observations = step.observations;
      return {
        observation: observations.pacman,
        reward: step.rewards.pacman,
        terminated: step.terminated.pacman,
        truncated: step.truncated.pacman,
        info: step.infos.pacman,
      };
    },
  );
}
