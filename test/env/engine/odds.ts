import { forEachOutcome } from '../../../env/engine/outcomes.js';
import { stateOf } from '../../../env/engine/pacman-state.js';

/** The exact chance of each way that a ghost may face after the next tick. */
export function oddsOfHeadings(env, ghost = 0) {
  const game = env.fork(0);
  const odds = {};
  forEachOutcome(game, 0, (probability) => {
    const { heading } = stateOf(game).details.ghosts[ghost];
    odds[heading] = (odds[heading] ?? 0) + probability;
  });
  return odds;
}

export const about = (odds: Record<string, number>) =>
  Object.fromEntries(Object.entries(odds).map(([way, chance]) => [way, expect.closeTo(chance, 9)]));

export const evenly = (...ways: string[]) =>
  about(Object.fromEntries(ways.map((way) => [way, 1 / ways.length])));

/** A ghost at a crossing, and eight sealed pockets around it in which Pac-Man stands still. */
export const CROSSING = `
  %%%%%%%%%
  % %% %% %
  %%%%%%%%%
  %%%% %%%%
  % % G % %
  %%%% %%%%
  %%%%%%%%%
  %P%% %% %
  %%%%%%%%.`;
