// The parts of a ghost's turn that rule sets share.
import { pickExit } from './chance.js';
import { Direction, type Exits, allows, isSingle, lastOf, onward } from './direction.js';
import { type Game, type GhostMind, latest } from './game.js';
import {
  Distance,
  Event,
  type Events,
  Field,
  Ghost,
  type GhostAt,
  Mode,
  Order,
  countUp,
  indexOf,
} from './state.js';

/** Every exit but the way back, which is allowed only at a dead end. Eyes have no choice. */
export function onwardChoices({ state, board }: Game, ghost: GhostAt): Exits {
  if (state[ghost + Ghost.Mode] === Mode.Eaten) return 0;
  return onward(board.ghostExits[state[ghost + Ghost.Tile]], state[ghost + Ghost.Heading]);
}

/** Whether a ghost is held in the house. */
export function isWaiting({ state, ruleSet }: Game, ghost: GhostAt): boolean {
  return ruleSet.givesOrders === true && state[ghost + Ghost.Order] === Order.Wait;
}

/** The direction that a player asked of this ghost, or `None`. */
export function steeredDirection(game: Game, ghost: GhostAt): Direction {
  return game.steering === null ? Direction.None : game.steering[indexOf(ghost)];
}

export function mindOf({ minds, board }: Game, ghost: GhostAt): GhostMind {
  const { role } = board.ghosts[indexOf(ghost)];
  // A division takes longer than this test.
  return minds[role < minds.length ? role : role % minds.length];
}

export function askMind(game: Game, ghost: GhostAt, choices: Exits): Direction {
  return mindOf(game, ghost)(game, ghost, choices);
}

/** Follows the mind, except in fright, when any exit is as good as another. */
export function askMindUnlessFrightened(game: Game, ghost: GhostAt, choices: Exits): Direction {
  const isFrightened = game.state[ghost + Ghost.Mode] === Mode.Frightened;
  return isFrightened ? pickExit(game, choices) : askMind(game, ghost, choices);
}

/** Takes the only choice, or else a player's legal one, or else what `decide` says. There must be a choice. */
export function choose(
  game: Game,
  ghost: GhostAt,
  choices: Exits,
  decide: (game: Game, ghost: GhostAt, choices: Exits) => Direction,
): Direction {
  if (isSingle(choices)) return lastOf(choices);
  const steered = steeredDirection(game, ghost);
  return allows(choices, steered) ? steered : decide(game, ghost, choices);
}

export function stepGhost({ state, board }: Game, ghost: GhostAt, direction: Direction): void {
  state[ghost + Ghost.Heading] = direction;
  state[ghost + Ghost.Tile] = board.next[state[ghost + Ghost.Tile] * 4 + direction];
}

/** One step by the usual steering. A ghost walled in on all sides stays put. */
export function roam(game: Game, ghost: GhostAt): void {
  const choices = onwardChoices(game, ghost);
  if (choices !== 0) stepGhost(game, ghost, choose(game, ghost, choices, askMindUnlessFrightened));
}

/** One step of the eyes' shortest path. Returns whether they are now home. */
function stepHome(game: Game, ghost: GhostAt): boolean {
  const { state, board } = game;
  const way = board.wayHome(indexOf(ghost), state[ghost + Ghost.Tile]);
  if (way === Direction.None) return true;
  stepGhost(game, ghost, way);
  return board.wayHome(indexOf(ghost), state[ghost + Ghost.Tile]) === Direction.None;
}

/** Moves the eyes, and returns whether the ghost revives. At home it waits for Pac-Man to leave the tile. */
export function moveEyes(game: Game, ghost: GhostAt): boolean {
  return stepHome(game, ghost) && game.state[ghost + Ghost.Tile] !== game.state[Field.Tile];
}

/** Spends a tile of the ghost's progress on a step, if it has that much. */
export function hasStepDue(state: Int32Array, ghost: GhostAt): boolean {
  if (state[ghost + Ghost.Progress] < Distance.Tile) return false;
  state[ghost + Ghost.Progress] -= Distance.Tile;
  return true;
}

/** Puts every ghost that is not eaten in this mode. */
export function setModes({ state, ghostsEnd }: Game, mode: Mode): void {
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    if (state[ghost + Ghost.Mode] !== Mode.Eaten) state[ghost + Ghost.Mode] = mode;
  }
}

/** Pac-Man and a ghost have met: he eats it if it is frightened, and is caught if it hunts. Eyes pass by. */
export function meet(game: Game, ghost: GhostAt): Events {
  const { state } = game;
  const mode = state[ghost + Ghost.Mode];
  if (mode === Mode.Eaten) return Event.None;
  countUp(state, Field.Meetings);
  if (mode === Mode.Frightened) {
    state[ghost + Ghost.Mode] = Mode.Eaten;
    countUp(state, ghost + Ghost.TimesEaten);
    return Event.Ghost;
  }
  countUp(state, ghost + Ghost.Catches);
  latest.caughtBy = indexOf(ghost);
  latest.caughtAt = state[Field.Tile];
  return Event.Death;
}

/** Tests one ghost for a meeting. */
export function touch(game: Game, ghost: GhostAt): Events {
  return game.state[ghost + Ghost.Tile] === game.state[Field.Tile] ? meet(game, ghost) : Event.None;
}

/**
 * Tests each ghost after Pac-Man's move, and plays each one's turn, stopping at a death.
 * Testing before the ghosts move is what makes two who would swap tiles collide.
 */
export function playGhosts<G extends Game>(game: G, takeTurn: (game: G, ghost: GhostAt) => Events): Events {
  let events: Events = Event.None;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    events += touch(game, ghost);
    if (!(events & Event.Death)) events += takeTurn(game, ghost);
    if (events & Event.Death) break;
  }
  return events;
}
