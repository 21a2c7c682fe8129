// The parts of a tick that rule sets share: Pac-Man's moves, eating, and the ends of lives and levels.
// A `?:` between two computed values compiles without a branch, so it is used where a branch would be mispredicted.
import { Direction, type Exits, allows, directionOf, firstOf } from './direction.js';
import { type Game, latest } from './game.js';
import type { Tile } from './grid.js';
import { Cell } from './maze.js';
import {
  Event,
  type Events,
  Field,
  Ghost,
  type GhostAt,
  type Mode,
  Outcome,
  countUp,
  indexOf,
} from './state.js';

/** Whether the dot or power pellet with this number is still there. */
export function hasDot(game: Game, dot: number): boolean {
  return ((game.state[game.ghostsEnd + (dot >> 5)] >> dot) & 1) === 1;
}

/** What a tile holds now: an eaten dot is floor. */
export function cellNow(game: Game, tile: Tile): Cell {
  const dot = game.board.dotAt[tile];
  return dot < 0 || hasDot(game, dot) ? game.board.maze.cells[tile] : Cell.Floor;
}

/** The first dot from this one on that has been eaten, or the number of dots. */
export function nextEatenDot({ state, board, ghostsEnd }: Game, first: number): number {
  const count = board.dotTiles.length;
  for (let dot = first; dot < count; dot = (dot | 31) + 1) {
    const eaten = ~state[ghostsEnd + (dot >> 5)] >> dot;
    if (eaten !== 0) return Math.min(dot + firstOf(eaten), count);
  }
  return count;
}

/** Whether every dot and power pellet is still there. */
export function isBoardFull({ state, board, ghostsEnd }: Game): boolean {
  const count = board.dotTiles.length;
  for (let dot = 0; dot < count; dot += 32)
    if (state[ghostsEnd + (dot >> 5)] !== allDots(count - dot)) return false;
  return true;
}

const allDots = (count: number): number => (count >= 32 ? -1 : (1 << count) - 1) | 0;

export function refill(game: Game): void {
  const { state, board, ghostsEnd } = game;
  const count = board.dotTiles.length;
  for (let dot = 0; dot < count; dot += 32) {
    state[ghostsEnd + (dot >> 5)] = allDots(count - dot);
  }
  state[Field.DotsLeft] = game.ruleSet.pelletsOptional ? count - board.pelletTiles.length : count;
}

/** Takes whatever is on a tile off the board, and says what it was. */
export function removeDot(game: Game, tile: Tile): Events {
  const { state, board } = game;
  const dot = board.dotAt[tile];
  // A tile with no dot has the number -1, whose sign clears the bit. That saves an unpredictable branch.
  if (((state[game.ghostsEnd + (dot >> 5)] >> dot) & ~(dot >> 31) & 1) === 0) return Event.None;
  state[game.ghostsEnd + (dot >> 5)] ^= 1 << dot;
  const isPellet = board.maze.cells[tile] === Cell.PowerPellet;
  if (!(isPellet && game.ruleSet.pelletsOptional)) state[Field.DotsLeft]--;
  return isPellet ? Event.PowerPellet : Event.Dot;
}

/** Pac-Man eats what is on his tile, and scores it. */
export function eat(game: Game): Events {
  const { state } = game;
  const food = removeDot(game, state[Field.Tile]);
  if (food === Event.None) return food;
  latest.eatenAt = state[Field.Tile];
  state[Field.Score] += food === Event.Dot ? game.rules.dotScore : game.rules.powerPelletScore;
  return food;
}

/** Whether this food was the last that the board needed. */
export function emptiedBoard(game: Game, food: Events): boolean {
  const counted = game.ruleSet.pelletsOptional ? Event.Dot : Event.Food;
  return (food & counted) !== 0 && game.state[Field.DotsLeft] === 0;
}

/** Puts everyone on their start. Ghosts that the maze gives no heading take `ghostHeading`. */
export function placeActors(game: Game, mode: Mode, ghostHeading: Direction): void {
  const { state, board } = game;
  state[Field.Tile] = board.pacman.tile;
  state[Field.Heading] = board.pacman.heading;
  state[Field.FrightLeft] = 0;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    placeGhost(game, ghost, mode, ghostHeading);
  }
}

export function placeGhost(game: Game, ghost: GhostAt, mode: Mode, heading: Direction): void {
  const { state } = game;
  const start = game.board.ghosts[indexOf(ghost)];
  state[ghost + Ghost.Tile] = start.tile;
  state[ghost + Ghost.Heading] = start.heading === Direction.None ? heading : start.heading;
  state[ghost + Ghost.Mode] = mode;
  state[ghost + Ghost.Progress] = 0;
  state[ghost + Ghost.Timer] = 0;
}

/** The tile where Pac-Man's next turn takes effect: his own, or the one ahead if he is between two. */
export function turningTile({ state, board }: Game): Tile {
  const tile = state[Field.Tile];
  return state[Field.Progress] === 0 ? tile : board.next[tile * 4 + state[Field.Heading]];
}

export const openDirections = (game: Game): Exits => game.board.exits[turningTile(game)];

/** Pac-Man takes the action's direction, unless it is into a wall. Returns whether he did. */
export function turnIfOpen({ state, board }: Game, action: number): boolean {
  const isOpen = allows(board.exits[state[Field.Tile]] << 1, action);
  const heading = state[Field.Heading];
  state[Field.Heading] = isOpen ? action - 1 : heading;
  return isOpen;
}

/** Pac-Man takes the action's direction, even into a wall. */
export function turnAnyway({ state }: Game, action: number): void {
  if (action !== 0) state[Field.Heading] = directionOf(action);
}

/** Pac-Man moves one tile ahead, unless a wall stops him. */
export function advance({ state, board }: Game): void {
  const tile = state[Field.Tile];
  const heading = state[Field.Heading];
  const ahead = board.next[tile * 4 + heading];
  state[Field.Tile] = allows(board.exits[tile], heading) ? ahead : tile;
}

/** Counts a cleared board. The game is won, or else the dots come back. */
export function clearBoard(game: Game): Events {
  const { state } = game;
  countUp(state, Field.Clears);
  if (state[Field.Clears] === game.rules.levels) {
    state[Field.Outcome] = Outcome.Won;
    return Event.Clear;
  }
  refill(game);
  return Event.Clear + Event.Refill;
}

/** Counts a cleared board and, unless that won the game, starts the next level. */
export function clearLevel(game: Game): Events {
  const events = clearBoard(game);
  if (events & Event.Refill) {
    countUp(game.state, Field.Level);
    game.state[Field.DiedOnLevel] = 0;
    game.ruleSet.startRound(game);
  }
  return events;
}

/** Takes a life. The game is lost, or else everyone goes back to the start. */
export function loseLife(game: Game): void {
  const { state } = game;
  state[Field.DiedOnLevel] = 1;
  if (--state[Field.Lives] === 0) state[Field.Outcome] = Outcome.Lost;
  else game.ruleSet.startRound(game);
}

/** Begins an episode on the game's board. The episode's key, its maze and the generator are left as they are. */
export function startGame(game: Game): void {
  const { state, rules } = game;
  // A call of `fill` takes longer than this whole loop.
  for (let word = 0; word < state.length; word++)
    if (word < Field.RandomLow || word >= Field.Steps) state[word] = 0;
  state[Field.Lives] = rules.lives;
  state[Field.Level] = rules.startLevel;
  state[Field.Queued] = Direction.None;
  refill(game);
  game.ruleSet.startRound(game);
}
