// Pac-Man alone on an open board, slow enough to be between two tiles.
import { Direction, allows, directionOf } from '../direction.js';
import type { Game, RuleSet, Rules } from '../game.js';
import { onwardChoices } from '../ghosts.js';
import { advance, clearBoard, eat, emptiedBoard, placeActors } from '../phases.js';
import { Event, type Events, Field, Mode } from '../state.js';

export interface LonelyRules extends Rules {
  ticksPerTile: number;
}

type LonelyGame = Game<LonelyRules>;

/** @outOfLine */
function tick(game: LonelyGame, action: number): Events {
  const { state, board } = game;
  if (action !== 0) state[Field.Queued] = directionOf(action);
  if (state[Field.Progress] === 0) takeQueuedTurn(state);
  if (allows(board.exits[state[Field.Tile]], state[Field.Heading])) {
    if (++state[Field.Progress] < game.rules.ticksPerTile) return Event.None;
    state[Field.Progress] = 0;
    advance(game);
  }
  let events = eat(game);
  if (emptiedBoard(game, events)) events += clearBoard(game);
  if (events & Event.Refill) startRound(game);
  return events;
}

function takeQueuedTurn(state: Int32Array): void {
  if (state[Field.Queued] !== Direction.None) state[Field.Heading] = state[Field.Queued];
  state[Field.Queued] = Direction.None;
}

function startRound(game: LonelyGame): void {
  placeActors(game, Mode.Chase, Direction.None);
  game.state[Field.Queued] = Direction.None;
}

export const lonely: RuleSet<LonelyRules> = {
  name: 'lonely',
  defaults: { lives: 0, levels: 0, startLevel: 1, dotScore: 1, powerPelletScore: 1, ticksPerTile: 4 },
  limits: { ticksPerTile: { min: 1, max: 1000 } },
  minds: [],
  startRound,
  tick,
  ghostChoices: onwardChoices,
  ticksPerTile: ({ rules }) => rules.ticksPerTile,
  digits: ({ rules }) => [
    { at: Field.Heading, base: 4 },
    { at: Field.Queued, base: 5 },
    { at: Field.Progress, base: rules.ticksPerTile },
  ],
};
