// How the arcade's ghosts move: their modes, speeds and steering.
import { Mark } from '../board.js';
import { happens, pickExit } from '../chance.js';
import { Direction, type Exits, allows, onward, opposite, without } from '../direction.js';
import { askMindUnlessFrightened, choose, hasStepDue, meet, stepGhost, stepHome } from '../ghosts.js';
import type { Game } from '../game.js';
import { Distance, Event, type Events, Field, Ghost, type GhostAt, Mode, Order, ghostAt } from '../state.js';
import { ARCADE_DOTS, type Strides, levelOf } from './classic-levels.js';
import type { ClassicGame } from './classic.js';

/** 0, or Blinky's rank as Elroy: 1, then 2 at half as many dots left. */
export function elroyRank({ state, board }: Game): number {
  const threshold = levelOf(state[Field.Level]).elroyDots * board.dotTiles.length;
  const left = state[Field.DotsLeft] * ARCADE_DOTS;
  if (left > threshold) return 0;
  return left * 2 > threshold ? 1 : 2;
}

/** Scatter or chase, by the clock. Elroy chases during scatter too. */
export function huntingMode(game: Game, ghost: GhostAt): Mode {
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
    // Eyes that are home wait for Pac-Man to leave the tile, so that a ghost never revives under him.
    const revives = stepHome(game, ghost) && state[ghost + Ghost.Tile] !== state[Field.Tile];
    if (revives) state[ghost + Ghost.Mode] = huntingMode(game, ghost);
  } else {
    const choices = ghostChoices(game, ghost);
    if (choices !== 0) stepGhost(game, ghost, choose(game, ghost, choices, decide));
  }
  state[ghost + Ghost.Order] = Order.Roam;
}

function strideOfGhost({ state, board }: Game, ghost: GhostAt, strides: Strides, hunting: number): number {
  const mode = state[ghost + Ghost.Mode];
  if (mode === Mode.Eaten) return strides.eyes;
  if (board.marks[state[ghost + Ghost.Tile]] & Mark.Slow) return strides.tunnel;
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
function meetAndScore(game: ClassicGame, ghost: GhostAt): Events {
  const { state } = game;
  const events = meet(game, ghost);
  if (events === Event.Ghost)
    state[Field.Score] += game.rules.ghostScore << Math.min(state[Field.GhostChain]++, 3);
  return events;
}

/** Moves each ghost by its speed, with a collision test before its first step and after each. */
export function moveGhosts(game: ClassicGame): Events {
  const { state, rules, ghostsEnd } = game;
  const level = levelOf(state[Field.Level]);
  const strides = state[Field.FrightLeft] > 0 ? level.stridesInFright : level.strides;
  const pacman = state[Field.Tile];
  let hunting = firstGhostStride(game, strides);
  let events: Events = Event.None;
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size, hunting = strides.hunting) {
    if (state[ghost + Ghost.Order] === Order.Wait) continue;
    const stride = strideOfGhost(game, ghost, strides, hunting);
    state[ghost + Ghost.Progress] += rules.ghostSpeed === 1 ? stride : (stride * rules.ghostSpeed) | 0;
    if (state[ghost + Ghost.Tile] === pacman) events += meetAndScore(game, ghost);
    while (!(events & Event.Death) && hasStepDue(state, ghost)) {
      takeStep(game, ghost);
      if (state[ghost + Ghost.Tile] === pacman) events += meetAndScore(game, ghost);
    }
    if (events & Event.Death) break;
  }
  return events;
}
