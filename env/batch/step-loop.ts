// The work of one step of a batch. This, and all that it calls, is also compiled to WebAssembly (see env/wasm).
import type { Variant } from '../config/variant.js';
import type { VecStep } from '../core/buffers.js';
import { countEvents, forgetEvents, writeStanding } from '../core/info.js';
import { type GhostRewardWeights, rewardFor } from '../core/rewards.js';
import { happens } from '../engine/chance.js';
import { type Exits, directionOf } from '../engine/direction.js';
import { type Game, latest, tick } from '../engine/game.js';
import { openDirections } from '../engine/phases.js';
import {
  Event,
  type Events,
  Field,
  Ghost,
  Outcome,
  type Real,
  capScore,
  ghostAt,
  pointsSince,
} from '../engine/state.js';
import type { Encoder } from '../observations/encoder.js';
import { areSixteen } from '../wasm/intrinsics.js';

export const enum Status {
  Unstarted,
  Playing,
  Terminated,
  Truncated,
  /** Reset for this step, whose action it ignores. */
  Restarted,
}

/** A ghost that is an agent. */
export interface GhostPlayer {
  readonly index: number;
  readonly actions: Uint8Array;
  readonly results: VecStep;
  /** Its catches, and the times that it was eaten, before the step of the game in hand. */
  readonly tally: Int32Array;
}

/** A batch's games, its settings, and the arrays that a step reads and writes. */
export interface Round {
  readonly games: Game[];
  readonly variants: readonly Variant[];
  readonly variantIds: Uint16Array;
  readonly status: Uint8Array;
  /** Pac-Man's. */
  readonly actions: Uint8Array;
  readonly results: VecStep;
  readonly ghostPlayers: readonly GhostPlayer[];
  /** Every game's `steering`, which is set anew for each. */
  readonly steering: Uint8Array;
  /** The bits of each game's events in the latest step. Most steps have none, and so write no info. */
  readonly events: Int32Array;
  /** What has been eaten and not yet erased: a count of entries, then a game and a tile for each meal. */
  readonly meals: Int32Array;
}

/** The first game from `first` on that is not playing, or the number of games. */
export function nextEnded({ status, games }: Round, first: number): number {
  const count = games.length;
  let slot = first;
  while (slot + 16 <= count && areSixteen(status, slot, Status.Playing)) slot += 16;
  while (slot < count && status[slot] === Status.Playing) slot++;
  return slot;
}

/** Plays a step of these games, and returns the bits of all their events. The flags of an ending must be clear. */
export function playAll(round: Round, first: number, end: number): Events {
  const { games, status, events } = round;
  const hasGhostPlayers = round.ghostPlayers.length > 0;
  let allEvents: Events = Event.None;
  for (let slot = first; slot < end; slot++) {
    if (status[slot] !== Status.Playing) status[slot] = Status.Playing;
    else {
      const variant = round.variants[round.variantIds[slot]];
      if (hasGhostPlayers) steerGhosts(round, games[slot], slot);
      play(round, variant, games[slot], slot);
      if (hasGhostPlayers) rewardGhosts(round, variant.ghostWeights, games[slot], slot);
    }
    allEvents |= events[slot];
  }
  return allEvents;
}

function play(round: Round, variant: Variant, game: Game, slot: number): void {
  const { results, meals } = round;
  const { state } = game;
  if (round.events[slot] !== Event.None) forgetEvents(results.infos, slot, round.events[slot]);
  let scored: Real = 0;
  const mealsBefore = meals[0];
  let reward = variant.weights.step;
  let stepEvents: Events = Event.None;
  let isOver = false;
  for (let frame = variant.frameSkip; frame > 0 && !isOver; frame--) {
    if (!variant.isSticky || !happens(game, variant.stickyActions))
      state[Field.LastAction] = round.actions[slot];
    const score = state[Field.Score];
    const events = tick(game, state[Field.LastAction]);
    const points = pointsSince(state, score);
    if (points !== 0) {
      scored += points;
      capScore(state, score, points);
    }
    if (events === Event.None) continue;
    stepEvents |= events;
    reward += rewardFor(events, variant.weights);
    countEvents(results.infos, slot, events);
    if (events & Event.Meal) {
      meals[++meals[0]] = slot;
      meals[++meals[0]] = latest.eatenAt;
    }
    isOver =
      state[Field.Outcome] !== Outcome.Playing ||
      (variant.terminalOnLifeLoss && (events & Event.Death) !== 0);
  }
  // A refilled board is drawn afresh.
  if (stepEvents & Event.Refill) meals[0] = mealsBefore;
  round.events[slot] = stepEvents;
  if (stepEvents !== Event.None || results.infos.score[slot] !== state[Field.Score])
    writeStanding(results.infos, slot, game);
  results.rewards[slot] = variant.rewardsScore ? scored : reward;

  if (++state[Field.Steps] < variant.maxSteps && !isOver) return;
  round.status[slot] = isOver ? Status.Terminated : Status.Truncated;
  (isOver ? results.terminated : results.truncated)[slot] = 1;
}

/** @outOfLine */
function steerGhosts({ ghostPlayers, steering }: Round, { state, ghostsEnd }: Game, slot: number): void {
  for (let player = 0; player < ghostPlayers.length; player++) {
    const { index, actions, tally } = ghostPlayers[player];
    steering[index] = directionOf(actions[slot]);
    if (ghostAt(index) >= ghostsEnd) continue;
    tally[0] = state[ghostAt(index) + Ghost.Catches];
    tally[1] = state[ghostAt(index) + Ghost.TimesEaten];
  }
}

/**
 * A ghost that this game lacks gets nothing.
 * @outOfLine
 */
function rewardGhosts(
  round: Round,
  weights: GhostRewardWeights,
  { state, ghostsEnd }: Game,
  slot: number,
): void {
  const { ghostPlayers } = round;
  const { deaths, dotsEaten, powerPelletsEaten, clears } = round.results.infos;
  for (let player = 0; player < ghostPlayers.length; player++) {
    const { index, results, tally } = ghostPlayers[player];
    results.rewards[slot] = 0;
    if (ghostAt(index) >= ghostsEnd) continue;
    const catches = state[ghostAt(index) + Ghost.Catches] - tally[0];
    results.rewards[slot] =
      weights.step +
      weights.catch * catches +
      weights.assist * (deaths[slot] - catches) +
      weights.eaten * (state[ghostAt(index) + Ghost.TimesEaten] - tally[1]) +
      weights.dot * (dotsEaten[slot] + powerPelletsEaten[slot]) +
      weights.clear * clears[slot];
  }
}

/** Erases the meals from one viewer's observations, and draws the actors of these games. */
export function paint(round: Round, encoder: Encoder, first: number, end: number): void {
  const { games, meals } = round;
  for (let meal = 1; meal < meals[0]; meal += 2)
    encoder.eraseDot(games[meals[meal]], meals[meal], meals[meal + 1]);
  for (let slot = first; slot < end; slot++) encoder.drawActors(games[slot], slot);
}

export function writeMasks(round: Round, first: number, end: number): void {
  const { games, ghostPlayers } = round;
  const { actionMasks } = round.results;
  for (let slot = first; slot < end; slot++) writeMask(actionMasks, slot, openDirections(games[slot]));
  for (let player = 0; player < ghostPlayers.length; player++) {
    const { index, results } = ghostPlayers[player];
    for (let slot = first; slot < end; slot++) {
      const game = games[slot];
      const isThere = ghostAt(index) < game.ghostsEnd;
      writeMask(results.actionMasks, slot, isThere ? game.ruleSet.ghostChoices(game, ghostAt(index)) : 0);
    }
  }
}

function writeMask(masks: Uint8Array, slot: number, open: Exits): void {
  const at = slot * 5;
  masks[at] = 1;
  masks[at + 1] = open & 1;
  masks[at + 2] = (open >> 1) & 1;
  masks[at + 3] = (open >> 2) & 1;
  masks[at + 4] = open >> 3;
}
