import { Field } from '../../env/engine/state.js';
import { legalActions, pick } from '../actions.js';
import type { Agent } from '../agent.js';
import { forkedGame } from '../fork.js';
import { stepsTo, uneaten } from '../planners/paths.js';

/** Takes a shortest path to the nearest dot or power pellet, and pays the ghosts no attention. */
export function greedyAgent(): Agent {
  return {
    name: 'greedy',
    act(turn) {
      const { actionMask, random } = turn;
      const game = forkedGame(turn);
      const { next, dotTiles } = game.board;
      const tile = game.state[Field.Tile];
      // Food under Pac-Man counts as eaten: he can start a game on it.
      const steps = stepsTo(
        game,
        uneaten(game, dotTiles).filter((food) => food !== tile),
      );
      const closer = legalActions(actionMask).filter(
        (action) => action > 0 && steps[next[tile * 4 + action - 1]] < steps[tile],
      );
      return pick(closer.length > 0 ? closer : legalActions(actionMask), random);
    },
  };
}
