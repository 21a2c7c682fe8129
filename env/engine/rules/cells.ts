// A board with walls between its cells, and no ghosts.
import { Direction } from '../direction.js';
import type { Game, RuleSet } from '../game.js';
import { onwardChoices } from '../ghosts.js';
import { advance, clearLevel, eat, emptiedBoard, placeActors, turnAnyway } from '../phases.js';
import { type Events, Field, Mode } from '../state.js';

/** @outOfLine */
function tick(game: Game, action: number): Events {
  turnAnyway(game, action);
  advance(game);
  const food = eat(game);
  return emptiedBoard(game, food) ? food + clearLevel(game) : food;
}

export const cells: RuleSet = {
  name: 'cells',
  defaults: { lives: 0, levels: 1, startLevel: 1, dotScore: 1, powerPelletScore: 5 },
  minds: [],
  startRound: (game) => placeActors(game, Mode.Chase, Direction.None),
  tick,
  ghostChoices: onwardChoices,
  digits: () => [{ at: Field.Heading, base: 4 }],
};
