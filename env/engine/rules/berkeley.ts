// The rules of UC Berkeley's CS188 Pacman, move for move.
import { Direction, type Exits } from '../direction.js';
import { type Game, GhostMotion, type RuleSet, type Rules, ghostsOf } from '../game.js';
import { askMind, choose, meet, onwardChoices, stepGhost } from '../ghosts.js';
import { MINDS } from '../minds.js';
import {
  advance,
  clearLevel,
  eat,
  emptiedBoard,
  loseLife,
  placeActors,
  placeGhost,
  turnIfOpen,
} from '../phases.js';
import { Distance, Event, type Events, Field, Ghost, type GhostAt, Mode } from '../state.js';

export interface BerkeleyRules extends Rules {
  ghostScore: number;
  clearScore: number;
  deathScore: number;
  moveScore: number;
  frightTicks: number;
}

type BerkeleyGame = Game<BerkeleyRules>;

/** @outOfLine */
function tick(game: BerkeleyGame, action: number): Events {
  const { state, rules, ghostsEnd } = game;
  if (turnIfOpen(game, action)) advance(game);
  let events = eat(game);
  const hasWon = emptiedBoard(game, events);
  if (events === Event.PowerPellet) frighten(game, rules.frightTicks);
  state[Field.Score] += rules.moveScore + (hasWon ? rules.clearScore : 0);

  // Every ghost is tested, so two at once cost double. The winning move is safe from them all.
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    if (!hasWon || state[ghost + Ghost.Timer] > 0) events = collide(game, ghost, events);
  }
  if (hasWon) return events + clearLevel(game);

  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd && !(events & Event.Death); ghost += Ghost.Size) {
    moveGhost(game, ghost);
    events = collide(game, ghost, events);
  }
  if (state[Field.FrightLeft] > 0) state[Field.FrightLeft]--;
  if (events & Event.Death) loseLife(game);
  return events;
}

function frighten({ state, ghostsEnd }: BerkeleyGame, ticks: number): void {
  if (ticks === 0) return;
  state[Field.FrightLeft] = ticks;
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    state[ghost + Ghost.Mode] = Mode.Frightened;
    state[ghost + Ghost.Timer] = ticks;
  }
}

const isBetweenTiles = (state: Int32Array, ghost: GhostAt): boolean => state[ghost + Ghost.Progress] !== 0;

function ghostChoices(game: BerkeleyGame, ghost: GhostAt): Exits {
  const { state } = game;
  return isBetweenTiles(state, ghost) ? 1 << state[ghost + Ghost.Heading] : onwardChoices(game, ghost);
}

/** A scared ghost moves half a tile. As its timer runs out it is rounded onto a tile, towards the east and the top. */
function moveGhost(game: BerkeleyGame, ghost: GhostAt): void {
  const { state } = game;
  const timer = state[ghost + Ghost.Timer];
  const choices = ghostChoices(game, ghost);
  if (choices !== 0) {
    const direction = choose(game, ghost, choices, askMind);
    const roundsOn = timer === 1 && (direction === Direction.Up || direction === Direction.Right);
    const arrives = timer === 0 || roundsOn || isBetweenTiles(state, ghost);
    if (arrives) stepGhost(game, ghost, direction);
    state[ghost + Ghost.Heading] = direction;
    state[ghost + Ghost.Progress] = arrives || timer === 1 ? 0 : Distance.HalfTile;
  }
  if (timer > 0 && --state[ghost + Ghost.Timer] === 0) state[ghost + Ghost.Mode] = Mode.Chase;
}

/** Adds to `events` a meeting at half a tile or less. An eaten ghost is at once back at its start. */
function collide(game: BerkeleyGame, ghost: GhostAt, events: Events): Events {
  const { state, board, rules } = game;
  const tile = state[ghost + Ghost.Tile];
  const ahead = isBetweenTiles(state, ghost) ? board.next[tile * 4 + state[ghost + Ghost.Heading]] : tile;
  if (state[Field.Tile] !== tile && state[Field.Tile] !== ahead) return events;
  if (meet(game, ghost) === Event.Death) {
    state[Field.Score] += rules.deathScore;
    return events | Event.Death;
  }
  state[Field.Score] += rules.ghostScore;
  placeGhost(game, ghost, Mode.Chase, Direction.None);
  return events + Event.Ghost;
}

export const berkeley: RuleSet<BerkeleyRules> = {
  name: 'berkeley',
  defaults: {
    lives: 1,
    levels: 1,
    startLevel: 1,
    dotScore: 10,
    powerPelletScore: 0,
    ghostScore: 200,
    clearScore: 500,
    deathScore: -500,
    moveScore: -1,
    frightTicks: 40,
  },
  pelletsOptional: true,
  stopsOnNoOp: true,
  ghostMotion: GhostMotion.Sliding,
  timesFrightApart: true,
  minds: [MINDS.random],
  startRound: (game) => placeActors(game, Mode.Chase, Direction.None),
  tick,
  ghostChoices,
  frightTicks: ({ rules }) => rules.frightTicks,
  frighten,
  digits(game) {
    const canScare = game.board.pelletTiles.length > 0;
    return ghostsOf(game).flatMap((ghost) => [
      { at: ghost + Ghost.Timer, base: canScare ? game.rules.frightTicks + 1 : 1 },
      { at: ghost + Ghost.Progress, base: canScare ? 2 : 1, unit: Distance.HalfTile },
    ]);
  },
};
