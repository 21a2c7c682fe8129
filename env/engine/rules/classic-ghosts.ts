// How the arcade's ghosts move: their modes, speeds and steering.
import { Mark } from '../board-tables.js';
import { happens, pickExit } from '../chance.js';
import { Direction, type Exits, allows, isSingle, lastOf, onward, opposite, without } from '../direction.js';
import type { Game } from '../game.js';
import { askMindUnlessFrightened, choose, hasStepDue, moveEyes, stepGhost, touch } from '../ghosts.js';
import { Distance, Event, type Events, Field, Ghost, type GhostAt, Mode, Order, ghostAt } from '../state.js';
import { ARCADE_DOTS, type ClassicGame, type Strides, levelOf } from './classic-levels.js';

/** Blinky speeds up near a level's end, and is then called Elroy. This is 0 before that, then 1, and 2 at half as many dots left. */
export function elroyRank({ state, board }: Game): number {
  const threshold = levelOf(state[Field.Level]).elroyDots * board.dotTiles.length;
  const left = state[Field.DotsLeft] * ARCADE_DOTS;
  if (left > threshold) return 0;
  return left * 2 > threshold ? 1 : 2;
}

/** Scatter or chase, by the clock. Elroy chases during scatter too. */
function huntingMode(game: Game, ghost: GhostAt): Mode {
  const isElroy = ghost === Field.Ghosts && elroyRank(game) > 0;
  return game.state[Field.Phase] & 1 || isElroy ? Mode.Chase : Mode.Scatter;
}

/** Puts each ghost whose mode is `upTo` or before it in the mode that the clock calls for. */
export function resumeHunt(game: Game, upTo: Mode.Scatter | Mode.Frightened): void {
  const { state } = game;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    if (state[ghost + Ghost.Mode] <= upTo) state[ghost + Ghost.Mode] = huntingMode(game, ghost);
  }
}

/** Each roaming ghost goes back the way it came at its next step. */
export function orderReversal({ state, ghostsEnd }: Game): void {
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    const isRoaming = state[ghost + Ghost.Order] === Order.Roam && state[ghost + Ghost.Mode] !== Mode.Eaten;
    if (isRoaming) state[ghost + Ghost.Order] = Order.TurnBack;
  }
}

export function ghostChoices({ state, board }: Game, ghost: GhostAt): Exits {
  const tile = state[ghost + Ghost.Tile];
  const heading = state[ghost + Ghost.Heading];
  const mode = state[ghost + Ghost.Mode];
  const order = state[ghost + Ghost.Order];
  const exits = board.ghostExits[tile];
  if (mode === Mode.Eaten || order === Order.Wait) return 0;
  if (order === Order.TurnBack && allows(exits, opposite(heading))) return 1 << opposite(heading);
  const choices = onward(exits, heading);
  const isBarredUp = board.marks[tile] & Mark.NoUp && mode !== Mode.Frightened;
  return isBarredUp ? without(choices, Direction.Up) || choices : choices;
}

function decide(game: Game, ghost: GhostAt, choices: Exits): Direction {
  const isHunting = game.state[ghost + Ghost.Mode] !== Mode.Frightened;
  if (isHunting && happens(game, (game as ClassicGame).rules.ghostRandomness)) return pickExit(game, choices);
  return askMindUnlessFrightened(game, ghost, choices);
}

function takeStep(game: Game, ghost: GhostAt): void {
  const { state } = game;
  if (state[ghost + Ghost.Mode] === Mode.Eaten) {
    if (moveEyes(game, ghost)) state[ghost + Ghost.Mode] = huntingMode(game, ghost);
  } else {
    const choices = ghostChoices(game, ghost);
    if (choices !== 0) stepGhost(game, ghost, choose(game, ghost, choices, decide));
  }
  state[ghost + Ghost.Order] = Order.Roam;
}

function strideIn(mode: Mode, marks: Mark, strides: Strides, hunting: number): number {
  if (mode === Mode.Eaten) return strides.eyes;
  if (marks & Mark.Slow) return strides.tunnel;
  return mode === Mode.Frightened ? strides.frightened : hunting;
}

/** The first ghost is the one who becomes Elroy. */
function firstGhostStride(game: Game, strides: Strides): number {
  const rank = elroyRank(game);
  if (rank === 0) return strides.hunting;
  return rank === 1 ? strides.elroy1 : strides.elroy2;
}

/** The ghosts before this one are faster than Pac-Man outside tunnels and fright: none, Elroy, or all. */
export function fastGhostsEnd(game: Game): GhostAt {
  const { strides } = levelOf(game.state[Field.Level]);
  const { ghostSpeed } = (game as ClassicGame).rules;
  if (strides.hunting * ghostSpeed > Distance.Tile) return game.ghostsEnd;
  return ghostAt(firstGhostStride(game, strides) * ghostSpeed > Distance.Tile ? 1 : 0);
}

/** Ghosts on one pellet are worth 1, 2, 4 and then 8 times the first. */
export const GHOST_SCORE_DOUBLINGS = 3;

function touchAndScore(game: ClassicGame, ghost: GhostAt): Events {
  const { state } = game;
  const events = touch(game, ghost);
  if (events === Event.Ghost)
    state[Field.Score] += game.rules.ghostScore << Math.min(state[Field.GhostChain]++, GHOST_SCORE_DOUBLINGS);
  return events;
}

/**
 * Plays the steps that a ghost has saved up, with a collision test before the first and after each.
 * @outOfLine
 */
function takeSteps(game: ClassicGame, ghost: GhostAt): Events {
  let events = touchAndScore(game, ghost);
  while (!(events & Event.Death) && hasStepDue(game.state, ghost)) {
    takeStep(game, ghost);
    events += touchAndScore(game, ghost);
  }
  return events;
}

/**
 * Gives each ghost from `first` on its stride. This is the fast path: four turns in five only follow a corridor, clear
 * of Pac-Man, and are played here as `takeSteps` would play them. Returns the first ghost that needs `takeSteps`.
 */
function followCorridors(game: ClassicGame, first: GhostAt, strides: Strides, firstStride: number): GhostAt {
  const { state, ghostsEnd } = game;
  const { marks, ghostExits, next } = game.board;
  const { ghostSpeed } = game.rules;
  const isScaled = ghostSpeed !== 1;
  const pacman = state[Field.Tile];
  let ghost = first;
  for (let hunting = firstStride; ghost < ghostsEnd; ghost += Ghost.Size, hunting = strides.hunting) {
    const order = state[ghost + Ghost.Order];
    if (order === Order.Wait) continue;
    const tile = state[ghost + Ghost.Tile];
    const mode = state[ghost + Ghost.Mode];
    const heading = state[ghost + Ghost.Heading];
    const stride = strideIn(mode, marks[tile], strides, hunting);
    let progress = state[ghost + Ghost.Progress] + stride;
    // The usual speed is spared the round trip through a float, for a gain of about 2%.
    if (isScaled) progress += ((stride * ghostSpeed) | 0) - stride;
    state[ghost + Ghost.Progress] = progress;

    const ways = without(ghostExits[tile], opposite(heading));
    if (ways === 0 || !isSingle(ways) || order !== Order.Roam || mode === Mode.Eaten) break;
    const ahead = next[tile * 4 + lastOf(ways)];
    if (progress >= 2 * Distance.Tile || tile === pacman || ahead === pacman) break;
    const isDue = progress >= Distance.Tile;
    state[ghost + Ghost.Tile] = isDue ? ahead : tile;
    state[ghost + Ghost.Heading] = isDue ? lastOf(ways) : heading;
    state[ghost + Ghost.Progress] = isDue ? progress - Distance.Tile : progress;
  }
  return ghost;
}

export function moveGhosts(game: ClassicGame): Events {
  const level = levelOf(game.state[Field.Level]);
  const strides = game.state[Field.FrightLeft] > 0 ? level.stridesInFright : level.strides;
  let events: Events = Event.None;
  let ghost = followCorridors(game, Field.Ghosts, strides, firstGhostStride(game, strides));
  while (ghost < game.ghostsEnd) {
    events += takeSteps(game, ghost);
    if (events & Event.Death) break;
    ghost = followCorridors(game, ghost + Ghost.Size, strides, strides.hunting);
  }
  return events;
}
