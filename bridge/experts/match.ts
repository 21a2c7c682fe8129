// An evaluation in which each side is played by a named agent or by the client.
import type { Agent } from '../../agents/agent.js';
import { checkAgent } from '../../agents/check-agent.js';
import { checkFit } from '../../agents/check-fit.js';
import { rememberContexts } from '../../agents/evaluate.js';
import { chooseGame, viewOf, withViewOf } from '../../agents/game-choice.js';
import { chooseActions } from '../../agents/turn.js';
import { ACTION_SPACE } from '../../env/core/spaces.js';
import { BUILT_IN_GHOSTS } from '../../evaluation/compare.js';
import { EvaluationRun, type RunSettings } from '../../evaluation/run.js';
import type { Reply } from '../protocol.js';
import { agentNamed } from './agents.js';
import type { EvaluateJob } from './jobs.js';

export async function startMatch(job: EvaluateJob, memoryLimit: number): Promise<Match> {
  const { agent, ghosts, episodes, seed, batchSize } = job;
  const pacman = agent === undefined ? undefined : await agentNamed(agent);
  const team =
    typeof ghosts === 'string' && ghosts !== BUILT_IN_GHOSTS ? await agentNamed(ghosts) : undefined;
  if (pacman) checkAgent(pacman);
  if (team) checkAgent(team, 'ghosts');

  const named = [pacman, team].filter((each) => each !== undefined);
  const game = withViewOf(pacman ?? {}, chooseGame(named, job.env, job.options));
  const clientsTeam = typeof ghosts === 'object' ? (ghosts as RunSettings['ghosts']) : undefined;
  const run = new EvaluationRun(game.id, {
    ...{ options: game.options, episodes, seed, batchSize, memoryLimit },
    ghosts: team ? { name: team.name, fingerprint: team.fingerprint, ...viewOf(team) } : clientsTeam,
  });
  if (pacman) checkFit(pacman, game, run.envs.pacman.space);
  if (team) checkFit(team, game, run.envs.ghosts.space);
  return new Match(run, job.name, pacman, team);
}

export class Match {
  private readonly contextOf: ReturnType<typeof rememberContexts>;

  /** A side with no agent is the client's. */
  constructor(
    readonly run: EvaluationRun,
    private readonly name: string,
    private readonly pacman?: Agent,
    private readonly team?: Agent,
  ) {
    this.contextOf = rememberContexts(run);
  }

  get description(): object {
    const { pacman, ghosts, warnings } = this.run.envs;
    const spaces = { observationSpace: pacman.space, ghostObservationSpace: ghosts.space };
    return { ...spaces, actionSpace: ACTION_SPACE, warnings };
  }

  /** Plays on until the client has a move to make, or to the end. */
  async playOn(): Promise<Reply> {
    const { run } = this;
    while (!run.done) {
      const episodes = this.pacman ? [] : run.active.map(({ episode }) => episode);
      const waiting = this.team ? [] : run.waitingGhosts;
      if (episodes.length + waiting.length > 0) {
        const seen = [this.pacman ? undefined : run.observe(), this.team ? undefined : run.observeGhosts()];
        return {
          fields: {
            episodes,
            ghostEpisodes: waiting.map(({ episode }) => episode.episode),
            ghosts: waiting.map(({ ghost }) => ghost),
          },
          // Sending a view to another thread would copy all the memory behind it.
          frames: seen.flatMap((side) =>
            [side?.observations, side?.actionMasks].map((array) => array?.slice() ?? new Uint8Array()),
          ),
        };
      }
      await this.step(new Uint8Array());
    }
    return { fields: { results: run.results(this.name) } };
  }

  /** `given` holds the client's actions: Pac-Man's, and then the ghosts'. */
  async step(given: Uint8Array): Promise<void> {
    const { run, pacman, team, contextOf } = this;
    const split = pacman ? 0 : run.active.length;
    let actions: ArrayLike<number> = given.subarray(0, split);
    let ghostActions: ArrayLike<number> = given.subarray(split);
    if (pacman) {
      const contexts = run.active.map((episode) => contextOf(pacman, episode));
      actions = await chooseActions(pacman, run.envs.pacman.space, run.observe(), contexts);
    }
    if (team) {
      const contexts = run.waitingGhosts.map(({ episode, ghost }) => contextOf(team, episode, ghost));
      ghostActions = await chooseActions(team, run.envs.ghosts.space, run.observeGhosts(), contexts);
    }
    run.step(actions, ghostActions);
  }
}
