// The Pac-Man kata of Coding Dojo Silesia. Everyone moves one tile a tick.
import { Direction, onward } from '../direction.js';
import { type Game, type RuleSet, ghostsOf } from '../game.js';
import {
  askMindUnlessFrightened,
  choose,
  meet,
  moveEyes,
  onwardChoices,
  setModes,
  touch,
} from '../ghosts.js';
import { MINDS } from '../minds.js';
import { advance, clearBoard, eat, emptiedBoard, loseLife, placeActors, turnIfOpen } from '../phases.js';
import { Event, type Events, Field, Ghost, type GhostAt, Mode, Outcome, ghostsEatenIn } from '../state.js';
import { type KataRules, countBall, countSuperTime, isSuper, scoreMeetings } from './kata-counters.js';

type KataGame = Game<KataRules>;

/** @outOfLine */
function tick(game: KataGame, action: number): Events {
  const { state, rules } = game;
  countSuperTime(state);
  runClock(game);
  turnIfOpen(game, action);
  advance(game);
  const food = eat(game);
  if (food !== Event.None) countBall(state, rules);
  if (food === Event.PowerPellet) state[Field.FrightLeft] = rules.frightTicks;
  setModes(game, currentMode(game));
  const events = emptiedBoard(game, food) ? food + clearBoard(game) : food;
  if (state[Field.Outcome] === Outcome.Won) return events;

  const meetings = moveGhosts(game);
  if (meetings & Event.Death) loseLife(game);
  scoreMeetings(state, rules, ghostsEatenIn(meetings));
  return events + meetings;
}

/** `PhaseLeft` counts the ticks of this period that are still to be played. */
function runClock({ state, rules }: KataGame): void {
  if (state[Field.PhaseLeft] === 0) {
    const isChase = rules.scatterTicks === 0 || (state[Field.Phase] === 0 && rules.chaseTicks > 0);
    state[Field.Phase] = isChase ? 1 : 0;
    state[Field.PhaseLeft] = isChase ? rules.chaseTicks : rules.scatterTicks;
  }
  if (state[Field.PhaseLeft] > 0) state[Field.PhaseLeft]--;
}

function currentMode({ state }: KataGame): Mode {
  if (isSuper(state)) return Mode.Frightened;
  return state[Field.Phase] === 0 ? Mode.Scatter : Mode.Chase;
}

/** Does what `playGhosts` does, with the common turn, one plain step, written inline for speed. */
function moveGhosts(game: KataGame): Events {
  const { state, ghostsEnd } = game;
  const { ghostExits, next } = game.board;
  const pacman = state[Field.Tile];
  let events: Events = Event.None;
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    const tile = state[ghost + Ghost.Tile];
    const ways = onward(ghostExits[tile], state[ghost + Ghost.Heading]);
    if (ways === 0 || tile === pacman || state[ghost + Ghost.Mode] === Mode.Eaten)
      events += takeSpecialTurn(game, ghost);
    else {
      const way = choose(game, ghost, ways, askMindUnlessFrightened);
      const ahead = (state[ghost + Ghost.Tile] = next[tile * 4 + way]);
      state[ghost + Ghost.Heading] = way;
      if (ahead !== pacman) continue;
      events += meet(game, ghost);
    }
    if (events & Event.Death) break;
  }
  return events;
}

/**
 * The turn of a ghost that takes no step of its own: it is walled in, or Pac-Man is on its tile, or it is eyes.
 * @outOfLine
 */
function takeSpecialTurn(game: KataGame, ghost: GhostAt): Events {
  const events = touch(game, ghost);
  if (events === Event.Death) return events;
  if (game.state[ghost + Ghost.Mode] === Mode.Eaten && moveEyes(game, ghost))
    game.state[ghost + Ghost.Mode] = currentMode(game);
  return events;
}

export const kata: RuleSet<KataRules> = {
  name: 'kata',
  defaults: {
    lives: 3,
    levels: 1,
    startLevel: 1,
    dotScore: 1,
    powerPelletScore: 1,
    ghostScore: 10,
    frightTicks: 10,
    scatterTicks: 7,
    chaseTicks: 20,
    ballsPerLevel: 40,
  },
  limits: { ballsPerLevel: { min: 1, max: 1_000_000 } },
  readsScore: true,
  minds: [MINDS.blinky, MINDS.pinky, MINDS.roamer, MINDS.shy],
  startRound(game) {
    placeActors(game, Mode.Scatter, Direction.Left);
    game.state[Field.Phase] = 0;
    game.state[Field.PhaseLeft] = game.rules.scatterTicks;
  },
  tick,
  ghostChoices: onwardChoices,
  frightTicks: ({ rules }) => rules.frightTicks,
  frighten(game, ticks) {
    game.state[Field.FrightLeft] = ticks;
    setModes(game, currentMode(game));
  },
  digits(game) {
    const { scatterTicks, chaseTicks, frightTicks } = game.rules;
    const canScare = game.board.pelletTiles.length > 0;
    return [
      { at: Field.Heading, base: 4 },
      { at: Field.Phase, base: 2 },
      { at: Field.PhaseLeft, base: Math.max(scatterTicks, chaseTicks) + 1 },
      { at: Field.FrightLeft, base: canScare ? frightTicks + 1 : 1 },
      ...ghostsOf(game).map((ghost) => ({
        at: ghost + Ghost.Mode,
        base: canScare ? 2 : 1,
        unit: Mode.Eaten,
      })),
    ];
  },
};
