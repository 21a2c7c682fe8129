// The 1980 arcade game, at tile level.
import { Direction } from '../direction.js';
import { GhostMotion, type RuleSet } from '../game.js';
import { setModes } from '../ghosts.js';
import { MINDS } from '../minds.js';
import { advance, clearLevel, eat, loseLife, placeActors, turnIfOpen } from '../phases.js';
import { Event, type Events, Field, Mode, countUp, pointsSince } from '../state.js';
import {
  GHOST_SCORE_DOUBLINGS,
  elroyRank,
  fastGhostsEnd,
  ghostChoices,
  moveGhosts,
  orderReversal,
  resumeHunt,
} from './classic-ghosts.js';
import { countHouseDot, fillHouse, waitInHouse } from './classic-house.js';
import { ARCADE_DOTS, type ClassicGame, type ClassicRules, levelOf, ticksIn } from './classic-levels.js';

/** Fruit appears when this many of the arcade's dots are gone. */
const FRUIT_DOTS = [70, 170];

function tick(game: ClassicGame, action: number): Events {
  const { state } = game;
  const scoreBefore = state[Field.Score];
  runClocks(game);
  turnIfOpen(game, action);
  advance(game);
  const food = eat(game);
  if (food === Event.None) waitInHouse(game);
  else afterEating(game, food);
  let events = food + eatFruit(game);
  events += state[Field.DotsLeft] === 0 ? clearLevel(game) : moveGhosts(game);
  if (events !== Event.None) awardExtraLife(game, scoreBefore);
  if (events & Event.Death) loseLife(game);
  return events;
}

function runClocks(game: ClassicGame): void {
  const { state } = game;
  if (state[Field.FruitLeft] > 0) state[Field.FruitLeft]--;
  // The scatter and chase clock pauses in fright.
  if (state[Field.FrightLeft] > 0) {
    if (--state[Field.FrightLeft] === 0) resumeHunt(game, Mode.Frightened);
  } else if (state[Field.PhaseLeft] >= 0 && --state[Field.PhaseLeft] < 0) {
    startPhase(game, state[Field.Phase] + 1);
    if (state[Field.PhaseLeft] > 0) state[Field.PhaseLeft]--;
    orderReversal(game);
  }
}

/** Starts this period of scatter or chase, or the next that has any length. */
function startPhase(game: ClassicGame, first: number): void {
  const { state, rules } = game;
  const { phases } = levelOf(state[Field.Level]);
  let phase = first - 1;
  let ticks = 0;
  while (ticks === 0) {
    phase++;
    ticks =
      phase < phases.length ? ((phase & 1 ? rules.chaseTicks : rules.scatterTicks) ?? phases[phase]) : -1;
  }
  state[Field.Phase] = phase;
  state[Field.PhaseLeft] = ticks;
  resumeHunt(game, Mode.Scatter);
}

/**
 * All that follows from a dot or a power pellet.
 * @outOfLine
 */
function afterEating(game: ClassicGame, food: Events): void {
  const { state, rules } = game;
  countHouseDot(game);
  if (isFruitDue(game)) state[Field.FruitLeft] = rules.fruitTicks;
  if (elroyRank(game) > 0) resumeHunt(game, Mode.Scatter);
  if (food === Event.PowerPellet) {
    orderReversal(game);
    frighten(game, frightTicks(game));
  }
}

const frightTicks = ({ state, rules }: ClassicGame): number =>
  rules.frightTicks ?? levelOf(state[Field.Level]).frightTicks;

function frighten(game: ClassicGame, ticks: number): void {
  if (ticks === 0) return;
  game.state[Field.FrightLeft] = ticks;
  game.state[Field.GhostChain] = 0;
  setModes(game, Mode.Frightened);
}

function isFruitDue({ state, board }: ClassicGame): boolean {
  const total = board.dotTiles.length;
  const eaten = total - state[Field.DotsLeft];
  for (let fruit = 0; fruit < FRUIT_DOTS.length; fruit++) {
    if (eaten === Math.ceil((FRUIT_DOTS[fruit] * total) / ARCADE_DOTS)) return true;
  }
  return false;
}

const fruitScore = ({ state, rules }: ClassicGame): number =>
  rules.fruitScore ?? levelOf(state[Field.Level]).fruitScore;

function eatFruit(game: ClassicGame): Events {
  const { state, board } = game;
  if (state[Field.FruitLeft] === 0 || state[Field.Tile] !== board.fruitTile) return Event.None;
  state[Field.FruitLeft] = 0;
  state[Field.Score] += fruitScore(game);
  return Event.Fruit;
}

function awardExtraLife({ state, rules }: ClassicGame, scoreBefore: number): void {
  if (scoreBefore >= rules.extraLifeScore) return;
  if (scoreBefore >= rules.extraLifeScore - pointsSince(state, scoreBefore)) countUp(state, Field.Lives);
}

function startRound(game: ClassicGame): void {
  placeActors(game, Mode.Scatter, Direction.Left);
  game.state[Field.FruitLeft] = 0;
  startPhase(game, 0);
  fillHouse(game);
}

export const classic: RuleSet<ClassicRules> = {
  name: 'classic',
  defaults: {
    lives: 3,
    levels: 1,
    startLevel: 1,
    dotScore: 10,
    powerPelletScore: 50,
    ghostScore: 200,
    fruitScore: null,
    extraLifeScore: 10_000,
    ghostRandomness: 0.1,
    ghostSpeed: 1,
    frightTicks: null,
    scatterTicks: null,
    chaseTicks: null,
    fruitTicks: ticksIn(9.5),
  },
  tunnels: true,
  limits: { extraLifeScore: { min: 0, max: 1e9 }, ghostRandomness: { min: 0, max: 1, isFraction: true } },
  ghostMotion: GhostMotion.SavingUp,
  givesOrders: true,
  ghostScoreDoublings: GHOST_SCORE_DOUBLINGS,
  readsScore: true,
  minds: [MINDS.blinky, MINDS.pinky, MINDS.inky, MINDS.clyde],
  startRound,
  tick,
  ghostChoices,
  frightTicks,
  fruitScore,
  frighten,
  fastGhostsEnd,
};
