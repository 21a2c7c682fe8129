// The Pac-Man kata of Coding Dojo Silesia. Everyone moves one tile a tick.
import { Direction } from '../direction.js';
import { type Game, type RuleSet, ghostsOf } from '../game.js';
import { moveEyes, onwardChoices, playGhosts, roam, setModes, touch } from '../ghosts.js';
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

  const meetings = playGhosts(game, takeTurn);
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

function takeTurn(game: KataGame, ghost: GhostAt): Events {
  if (game.state[ghost + Ghost.Mode] === Mode.Eaten) {
    if (moveEyes(game, ghost)) game.state[ghost + Ghost.Mode] = currentMode(game);
    return Event.None;
  }
  roam(game, ghost);
  return touch(game, ghost);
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
