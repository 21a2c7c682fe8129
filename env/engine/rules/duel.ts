// A game for one or two players, in which each ghost keeps its own clock.
import { Mark } from '../board-tables.js';
import { Direction, type Exits, allows } from '../direction.js';
import { type Game, GhostMotion, type RuleSet, type Rules } from '../game.js';
import {
  hasStepDue,
  moveEyes,
  onwardChoices,
  playGhosts,
  roam,
  steeredDirection,
  stepGhost,
  touch,
} from '../ghosts.js';
import { MAX_GHOSTS } from '../maze.js';
import { MINDS } from '../minds.js';
import { advance, clearBoard, eat, emptiedBoard, loseLife, placeActors, turnAnyway } from '../phases.js';
import {
  Event,
  type Events,
  Field,
  Ghost,
  type GhostAt,
  Mode,
  Outcome,
  type Real,
  ghostsEatenIn,
  strideOf,
} from '../state.js';

/** Speeds are in tiles a tick. */
export interface DuelRules extends Rules {
  ghostScore: number;
  scatterTicks: number;
  chaseTicks: number;
  frightTicks: number;
  scatterSpeed: Real;
  chaseSpeed: Real;
  frightenedSpeed: Real;
  eatenSpeed: Real;
  /** Adds the second player's ghost, as the last one, where the maze has a start for it. */
  secondPlayer: boolean;
  secondPlayerSpeed: Real;
}

type DuelGame = Game<DuelRules>;

/** @outOfLine */
function tick(game: DuelGame, action: number): Events {
  runClocks(game);
  turnAnyway(game, action);
  advance(game);
  let events = eat(game);
  if (events === Event.PowerPellet) frighten(game, game.rules.frightTicks);
  if (emptiedBoard(game, events)) events += clearBoard(game);
  if (game.state[Field.Outcome] === Outcome.Won) return events;

  events += playGhosts(game, takeTurn);
  game.state[Field.Score] += ghostsEatenIn(events) * game.rules.ghostScore;
  if (events & Event.Death) loseLife(game);
  return events;
}

/** A timer counts the ticks of its mode that are still to be played after the present one. */
function enter({ state }: DuelGame, ghost: GhostAt, mode: Mode, ticks: number): void {
  state[ghost + Ghost.Mode] = mode;
  state[ghost + Ghost.Timer] = ticks;
}

/** Scatter leads to chase, and chase and fright lead to scatter. */
function runClocks(game: DuelGame): void {
  const { state, rules } = game;
  if (state[Field.FrightLeft] > 0) state[Field.FrightLeft]--;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    const mode = state[ghost + Ghost.Mode];
    if (mode === Mode.Eaten || --state[ghost + Ghost.Timer] >= 0) continue;
    const isChase = mode === Mode.Scatter ? rules.chaseTicks > 0 : rules.scatterTicks === 0;
    if (isChase) enter(game, ghost, Mode.Chase, rules.chaseTicks - 1);
    else enter(game, ghost, Mode.Scatter, rules.scatterTicks - 1);
  }
}

function frighten(game: DuelGame, ticks: number): void {
  if (ticks === 0) return;
  game.state[Field.FrightLeft] = ticks;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    if (game.state[ghost + Ghost.Mode] !== Mode.Eaten) enter(game, ghost, Mode.Frightened, ticks - 1);
  }
}

/** Whether this is the second player's ghost, under its player's control. In a house it is walked out first. */
function isSecondPlayer({ state, board, rules, ghostsEnd }: DuelGame, ghost: GhostAt): boolean {
  if (!rules.secondPlayer || board.maze.secondPlayer === undefined || ghost + Ghost.Size !== ghostsEnd)
    return false;
  return state[ghost + Ghost.Mode] !== Mode.Eaten && !(board.marks[state[ghost + Ghost.Tile]] & Mark.House);
}

function speedOf(game: DuelGame, ghost: GhostAt): Real {
  const { rules } = game;
  const mode = game.state[ghost + Ghost.Mode];
  if (mode === Mode.Eaten) return rules.eatenSpeed;
  if (mode === Mode.Frightened) return rules.frightenedSpeed;
  if (isSecondPlayer(game, ghost)) return rules.secondPlayerSpeed;
  return mode === Mode.Scatter ? rules.scatterSpeed : rules.chaseSpeed;
}

function takeTurn(game: DuelGame, ghost: GhostAt): Events {
  const { state } = game;
  const steered = steeredDirection(game, ghost);
  if (steered !== Direction.None && isSecondPlayer(game, ghost)) state[ghost + Ghost.Heading] = steered;
  state[ghost + Ghost.Progress] += strideOf(speedOf(game, ghost));
  let events: Events = Event.None;
  while (!(events & Event.Death) && hasStepDue(state, ghost)) {
    takeStep(game, ghost);
    events += touch(game, ghost);
  }
  return events;
}

function takeStep(game: DuelGame, ghost: GhostAt): void {
  const { state, board } = game;
  const heading = state[ghost + Ghost.Heading];
  if (state[ghost + Ghost.Mode] === Mode.Eaten) {
    if (moveEyes(game, ghost)) enter(game, ghost, Mode.Scatter, game.rules.scatterTicks);
  } else if (!isSecondPlayer(game, ghost)) roam(game, ghost);
  else if (allows(board.ghostExits[state[ghost + Ghost.Tile]], heading)) stepGhost(game, ghost, heading);
}

function ghostChoices(game: DuelGame, ghost: GhostAt): Exits {
  return isSecondPlayer(game, ghost)
    ? game.board.ghostExits[game.state[ghost + Ghost.Tile]]
    : onwardChoices(game, ghost);
}

export const duel: RuleSet<DuelRules> = {
  name: 'duel',
  defaults: {
    lives: 3,
    levels: 0,
    startLevel: 1,
    dotScore: 1,
    powerPelletScore: 1,
    ghostScore: 20,
    scatterTicks: 50,
    chaseTicks: 50,
    frightTicks: 50,
    scatterSpeed: 1 / 2,
    chaseSpeed: 2 / 5,
    frightenedSpeed: 1 / 2,
    eatenSpeed: 2,
    secondPlayer: false,
    secondPlayerSpeed: 4 / 5,
  },
  tunnels: true,
  pelletsOptional: true,
  ghostMotion: GhostMotion.SavingUp,
  twoPlayerRules: { secondPlayer: true },
  minds: [MINDS.chaser],
  startRound(game) {
    placeActors(game, Mode.Scatter, Direction.Left);
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
      enter(game, ghost, Mode.Scatter, game.rules.scatterTicks);
    }
  },
  tick,
  ghostChoices,
  frightTicks: ({ rules }) => rules.frightTicks,
  frighten,
  ghostStarts({ ghosts, secondPlayer }, rules, numGhosts = MAX_GHOSTS) {
    if (!rules.secondPlayer || !secondPlayer) return ghosts.slice(0, numGhosts);
    return [...ghosts.slice(0, Math.min(numGhosts, MAX_GHOSTS - 1)), { at: secondPlayer }];
  },
};
