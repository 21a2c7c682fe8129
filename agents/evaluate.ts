import { PacmanGymError } from '../env/core/errors.js';
import { EvaluationRun, type Results, type RunSettings, type ActiveEpisode } from '../evaluation/index.js';
import type { Agent } from './agent.js';
import { checkAgent } from './check-agent.js';
import { checkFit } from './check-fit.js';
import { chooseGame, type GameChoice, viewOf, withViewOf } from './game-choice.js';
import { beginEpisode, chooseActions, type EpisodeContext } from './turn.js';

export interface EvaluateSettings extends Omit<RunSettings, 'ghosts'> {
  /** A team to steer the ghosts, in place of their own minds. */
  ghosts?: Agent;
  /** Called whenever episodes have ended. */
  onProgress?(finished: number, episodes: number): void;
}

/** Plays the evaluation episodes of a game: by default the one that the agent was trained on, or else Classic. */
export async function evaluate(agent: Agent, id?: string, settings: EvaluateSettings = {}): Promise<Results> {
  checkAgent(agent);
  if (typeof id === 'object' && id !== null) {
    throw new PacmanGymError(
      "evaluate takes a game's id and then its settings, as in evaluate(agent, 'PacMan-Small-v0', { episodes: 50 }). " +
        "For the agent's own game, give undefined as the id.",
    );
  }
  const { ghosts, options } = settings;
  if (ghosts !== undefined) checkAgent(ghosts, 'ghosts');
  return evaluateOn(agent, chooseGame(ghosts ? [agent, ghosts] : [agent], id, options), settings);
}

/** As `evaluate`, for a game that is already chosen, so that several agents can share it. */
export async function evaluateOn(
  agent: Agent,
  game: GameChoice,
  { onProgress, batchSize, ghosts: team, ...settings }: EvaluateSettings,
): Promise<Results> {
  const { id, options } = withViewOf(agent, game);
  // An agent that takes one turn at a time gains nothing from a batch.
  const run = new EvaluationRun(id, {
    ...settings,
    options,
    batchSize: batchSize ?? (agent.actAll || team?.actAll ? 64 : 1),
    ghosts: team && { name: team.name, fingerprint: team.fingerprint, ...viewOf(team) },
  });
  const { pacman, ghosts } = run.envs;
  checkFit(agent, { id, options }, pacman.space);
  if (team) checkFit(team, { id, options }, ghosts.space);

  const contextOf = rememberContexts(run);
  while (!run.done) {
    const before = run.finished;
    const contexts = run.active.map((episode) => contextOf(agent, episode));
    const actions = await chooseActions(agent, pacman.space, run.observe(), contexts);
    if (team) {
      const ofGhosts = run.waitingGhosts.map(({ episode, ghost }) => contextOf(team, episode, ghost));
      run.step(actions, await chooseActions(team, ghosts.space, run.observeGhosts(), ofGhosts));
    } else run.step(actions);
    if (run.finished > before) onProgress?.(run.finished, run.episodes);
  }
  return run.results(agent.name);
}

/** Gives Pac-Man's context in an episode, or a ghost's. Each is made at its first turn. */
export function rememberContexts({
  envs,
}: EvaluationRun): (agent: Agent, episode: ActiveEpisode, ghost?: number) => EpisodeContext {
  const all = new WeakMap<ActiveEpisode, EpisodeContext[]>();
  return (agent, episode, ghost) => {
    const contexts = all.get(episode) ?? [];
    all.set(episode, contexts);
    const { slot } = episode;
    return (contexts[1 + (ghost ?? -1)] ??= beginEpisode(
      agent,
      envs.episodeSeed(slot),
      (seed) => envs.fork(slot, seed),
      ghost,
    ));
  };
}
