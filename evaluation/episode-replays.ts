// Logs the actions of an evaluation's episodes, and keeps those of the best and the worst.
import type { MatchEnv } from '../env/api/match-env.js';
import { type Replay, recordReplay } from '../env/api/replay.js';
import type { EnvOptions } from '../env/config/options.js';
import { withTeam } from '../env/config/players.js';

/** A longer episode is played to its end and counts in full, but its replay stops here. */
const MAX_REPLAY_STEPS = 1_000_000;

interface ActionLog {
  readonly actions: Uint8Array;
  /** For each step, an action for each ghost of the team. */
  readonly ghostActions: Uint8Array;
}

interface EndedEpisode {
  readonly episode: number;
  readonly seed: string;
  readonly steps: number;
  readonly score: number;
}

const logSteps = ({ maxSteps }: MatchEnv): number => Math.min(maxSteps, MAX_REPLAY_STEPS);

export const actionLogBytes = (envs: MatchEnv): number =>
  envs.numEnvs * logSteps(envs) * (1 + envs.ghosts.size);

export class EpisodeReplays {
  /** For each slot, the actions of its episode so far. */
  private readonly logs: ActionLog[];
  private best?: EndedEpisode & ActionLog;
  private worst?: EndedEpisode & ActionLog;

  constructor(private readonly envs: MatchEnv) {
    this.logs = Array.from({ length: envs.numEnvs }, () => ({
      actions: new Uint8Array(logSteps(envs)),
      ghostActions: new Uint8Array(logSteps(envs) * envs.ghosts.size),
    }));
  }

  /** Logs the actions that a game is about to play. */
  log(slot: number, step: number): void {
    if (step >= MAX_REPLAY_STEPS) return;
    const { pacman, ghosts } = this.envs;
    const log = this.logs[slot];
    log.actions[step] = pacman.members[0].actions[slot];
    ghosts.members.forEach(
      ({ actions }, ghost) => (log.ghostActions[step * ghosts.size + ghost] = actions[slot]),
    );
  }

  /** Keeps a slot's log if its episode is the best or the worst so far. */
  finish(slot: number, ended: EndedEpisode): void {
    // A tie goes to the earlier episode of the list, whichever ended first.
    const replaces = (held: EndedEpisode | undefined, sign: number): boolean =>
      !held || (sign * (ended.score - held.score) || held.episode - ended.episode) > 0;
    const { actions, ghostActions } = this.logs[slot];
    const copy = (): EndedEpisode & ActionLog => ({
      ...ended,
      actions: actions.slice(0, ended.steps),
      ghostActions: ghostActions.slice(0, ended.steps * this.envs.ghosts.size),
    });
    if (replaces(this.best, 1)) this.best = copy();
    if (replaces(this.worst, -1)) this.worst = copy();
  }

  /** An episode must have finished. `options` are the game's, without those that seat a team. */
  bestAndWorst(options: EnvOptions): { best: Replay; worst: Replay } {
    const { id: envId, ghosts } = this.envs;
    const [best, worst] = [this.best, this.worst].map((kept) => {
      const { seed, actions, ghostActions } = kept as EndedEpisode & ActionLog;
      if (ghosts.size === 0) return recordReplay({ envId, options, seed, actions });
      return recordReplay({ envId, options: withTeam(envId, options, {}), seed, actions, ghostActions });
    });
    return { best, worst };
  }
}
