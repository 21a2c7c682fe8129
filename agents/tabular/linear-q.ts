import { z } from 'zod';
import { allows, Direction, directionOf } from '../../env/engine/direction.js';
import type { Game } from '../../env/engine/game.js';
import { type Tile, UNREACHABLE } from '../../env/engine/grid.js';
import { Cell } from '../../env/engine/maze.js';
import { Field, Ghost, type GhostAt, Mode } from '../../env/engine/state.js';
import { ACTION_NAMES } from '../../env/core/spaces.js';
import { record, validate } from '../../env/core/validate.js';
import type { Turn } from '../agent.js';
import { forkedGame } from '../fork.js';
import { stepsTo, uneaten } from '../planners/paths.js';
import type { Algorithm } from '../training/learner.js';
import { greedyPolicy, type QFunction, QLearner, readSettings, settingsWith } from './q-learner.js';

/** The settings and the features are those of Berkeley's CS188 course. */
const SETTINGS = record(settingsWith({ discount: 0.8, learningRate: 0.2, epsilon: 0.05, anneal: false }));

const weight = z.number();
const weightsSchema = z.strictObject({
  bias: weight,
  ghostsNear: weight,
  eatsDot: weight,
  dotDistance: weight,
});
type Features = z.output<typeof weightsSchema>;
const NAMES = weightsSchema.keyof().options;

/** Small features keep the updates stable. */
const SCALE = 1 / 10;

/** The features of each action, which are facts about the tile that it leads to. */
function featuresOf(game: Game): Features[] {
  const { board, state, ruleSet } = game;
  const { cells, width, height } = board.maze;
  const needed = uneaten(game, board.dotTiles).filter(
    (tile) => !ruleSet.pelletsOptional || cells[tile] === Cell.Dot,
  );
  const steps = stepsTo(game, needed);
  const here = state[Field.Tile];
  return ACTION_NAMES.map((_, action) => {
    const direction = directionOf(action);
    const tile = allows(board.exits[here], direction) ? board.next[here * 4 + direction] : here;
    const ghostsNear = countGhostsNear(game, tile);
    return {
      bias: SCALE,
      ghostsNear: SCALE * ghostsNear,
      eatsDot: steps[tile] === 0 && ghostsNear === 0 ? SCALE : 0,
      dotDistance: steps[tile] === UNREACHABLE ? 0 : (SCALE * steps[tile]) / (width * height),
    };
  });
}

/** The ghosts on a tile or one step from it. Eyes do not count. */
function countGhostsNear({ state, board, ghostsEnd }: Game, tile: Tile): number {
  let count = 0;
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    const at = state[ghost + Ghost.Tile];
    let isNear = at === tile;
    for (let way = Direction.Up; way < Direction.None; way++) {
      isNear ||= allows(board.ghostExits[at], way) && board.next[at * 4 + way] === tile;
    }
    if (isNear && state[ghost + Ghost.Mode] !== Mode.Eaten) count++;
  }
  return count;
}

/** An action's value is a weighted sum of its features. */
class LinearQ implements QFunction<Features[], Features> {
  #weights: Features = { bias: 0, ghostsNear: 0, eatsDot: 0, dotDistance: 0 };

  encode(turn: Turn): Features[] {
    return featuresOf(forkedGame(turn));
  }

  values(byAction: Features[]): number[] {
    return byAction.map((features) =>
      NAMES.reduce((sum, name) => sum + this.#weights[name] * features[name], 0),
    );
  }

  update(byAction: Features[], action: number, step: number): void {
    for (const name of NAMES) this.#weights[name] += step * byAction[action][name];
  }

  save(): Features {
    return { ...this.#weights };
  }

  load(weights: Features): void {
    this.#weights = { ...weights };
  }
}

/** Q-learning with four weights. It reads the game itself, so it ignores the observation and plays any maze. */
export const linearQ: Algorithm = {
  createLearner: (task) => new QLearner(task, new LinearQ(), readSettings(SETTINGS, task)),
  readPolicy(saved) {
    const q = new LinearQ();
    q.load(validate(weightsSchema, saved, 'weight'));
    return greedyPolicy(q);
  },
};
