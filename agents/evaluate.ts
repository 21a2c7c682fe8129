import { PacmanGymError } from '../env/core/errors.js';
import { EvaluationRun, type Results, type RunSettings, type ActiveEpisode } from '../evaluation/index.js';
import { sizeOf } from '../env/core/spaces.js';
import { ACTIONS } from './actions.js';
import type { Agent } from './agent.js';
import { checkAgent } from './check-agent.js';
import { checkFit, stateNumberFor } from './check-fit.js';
import { chooseGame, type GameChoice, withViewOf } from './game-choice.js';
import { beginEpisode, type EpisodeContext, turnOf } from './turn.js';

export interface EvaluateSettings extends RunSettings {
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
  return evaluateOn(agent, chooseGame([agent], id, settings.options), settings);
}

/** As `evaluate`, for a game that is already chosen, so that several agents can share it. */
export async function evaluateOn(
  agent: Agent,
  game: GameChoice,
  { onProgress, batchSize, ...settings }: EvaluateSettings,
): Promise<Results> {
  const { id, options } = withViewOf(agent, game);
  // An agent that takes one turn at a time gains nothing from a batch.
  const run = new EvaluationRun(id, {
    ...settings,
    options,
    batchSize: batchSize ?? (agent.actAll ? 64 : 1),
  });
  checkFit(agent, { id, options }, run.envs.observationSpace);
  const contexts = new WeakMap<ActiveEpisode, EpisodeContext>();
  const contextOf = (episode: ActiveEpisode): EpisodeContext => {
    const context =
      contexts.get(episode) ??
      beginEpisode(agent, run.envs.episodeSeed(episode.slot), (seed) => run.envs.fork(episode.slot, seed));
    contexts.set(episode, context);
    return context;
  };
  while (!run.done) {
    const before = run.finished;
    run.step(await chooseActions(agent, run, run.active.map(contextOf)));
    if (run.finished > before) onProgress?.(run.finished, run.episodes);
  }
  return run.results(agent.name);
}

async function chooseActions(
  agent: Agent,
  run: EvaluationRun,
  contexts: EpisodeContext[],
): Promise<ArrayLike<number>> {
  const space = run.envs.observationSpace;
  const { count, observations: given, actionMasks } = run.observe();
  const observations = space.type === 'box' ? given : given.map((number) => stateNumberFor(agent, number));
  if (agent.actAll) {
    const states = Object.freeze(contexts.map(({ state }) => state));
    return agent.actAll({ count, observations, actionMasks, states });
  }
  const size = sizeOf(space);
  const actions: number[] = [];
  for (let row = 0; row < count; row++) {
    const observation =
      space.type === 'box' ? observations.subarray(row * size, (row + 1) * size) : observations[row];
    const actionMask = actionMasks.subarray(row * ACTIONS, (row + 1) * ACTIONS);
    const action = agent.act(turnOf(contexts[row], observation, actionMask));
    // Waiting costs more than a quick agent's move.
    actions.push(typeof action === 'number' ? action : await action);
  }
  return actions;
}
