// The work of one step of a batch. This, and all that it calls, is also compiled to WebAssembly (see env/wasm).
import type { VecStep } from '../core/buffers.js';
import { countEvents, forgetEvents, writeStanding } from '../core/info.js';
import { type RewardWeights, rewardFor } from '../core/rewards.js';
import { happens } from '../engine/chance.js';
import { type Game, latest, tick } from '../engine/game.js';
import { openDirections } from '../engine/phases.js';
import { Event, type Events, Field, Outcome, type Real, capScore, pointsSince } from '../engine/state.js';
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

/** A batch's games, its settings, and the arrays that a step reads and writes. */
export interface Round {
  readonly games: Game[];
  readonly actions: Uint8Array;
  readonly status: Uint8Array;
  readonly results: VecStep;
  /** The bits of each game's events in the latest step. Most steps have none, and so write no info. */
  readonly events: Int32Array;
  /** What has been eaten and not yet erased: a count of entries, then a game and a tile for each meal. */
  readonly meals: Int32Array;
  readonly weights: RewardWeights;
  readonly rewardsScore: boolean;
  readonly frameSkip: number;
  readonly isSticky: boolean;
  readonly stickyActions: Real;
  readonly terminalOnLifeLoss: boolean;
  readonly maxSteps: number;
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
  let allEvents: Events = Event.None;
  for (let slot = first; slot < end; slot++) {
    if (status[slot] === Status.Playing) play(round, games[slot], slot);
    else status[slot] = Status.Playing;
    allEvents |= events[slot];
  }
  return allEvents;
}

function play(round: Round, game: Game, slot: number): void {
  const { results, meals } = round;
  const { state } = game;
  if (round.events[slot] !== Event.None) forgetEvents(results.infos, slot, round.events[slot]);
  let scored: Real = 0;
  const mealsBefore = meals[0];
  let reward = round.weights.step;
  let stepEvents: Events = Event.None;
  let isOver = false;
  for (let frame = round.frameSkip; frame > 0 && !isOver; frame--) {
    if (!round.isSticky || !happens(game, round.stickyActions)) state[Field.LastAction] = round.actions[slot];
    const score = state[Field.Score];
    const events = tick(game, state[Field.LastAction]);
    const points = pointsSince(state, score);
    if (points !== 0) {
      scored += points;
      capScore(state, score, points);
    }
    if (events === Event.None) continue;
    stepEvents |= events;
    reward += rewardFor(events, round.weights);
    countEvents(results.infos, slot, events);
    if (events & Event.Meal) {
      meals[++meals[0]] = slot;
      meals[++meals[0]] = latest.eatenAt;
    }
    isOver =
      state[Field.Outcome] !== Outcome.Playing || (round.terminalOnLifeLoss && (events & Event.Death) !== 0);
  }
  // A refilled board is drawn afresh.
  if (stepEvents & Event.Refill) meals[0] = mealsBefore;
  round.events[slot] = stepEvents;
  if (stepEvents !== Event.None || results.infos.score[slot] !== state[Field.Score])
    writeStanding(results.infos, slot, game);
  results.rewards[slot] = round.rewardsScore ? scored : reward;

  if (++state[Field.Steps] < round.maxSteps && !isOver) return;
  round.status[slot] = isOver ? Status.Terminated : Status.Truncated;
  (isOver ? results.terminated : results.truncated)[slot] = 1;
}

/** Erases the meals from one viewer's observations, and draws the actors of these games. */
export function paint(round: Round, encoder: Encoder, first: number, end: number): void {
  const { games, meals } = round;
  for (let meal = 1; meal < meals[0]; meal += 2)
    encoder.eraseDot(games[meals[meal]], meals[meal], meals[meal + 1]);
  for (let slot = first; slot < end; slot++) encoder.drawActors(games[slot], slot);
}

export function writeMasks(round: Round, first: number, end: number): void {
  const { games } = round;
  const { actionMasks } = round.results;
  for (let slot = first, at = first * 5; slot < end; slot++, at += 5) {
    const open = openDirections(games[slot]);
    actionMasks[at] = 1;
    actionMasks[at + 1] = open & 1;
    actionMasks[at + 2] = (open >> 1) & 1;
    actionMasks[at + 3] = (open >> 2) & 1;
    actionMasks[at + 4] = open >> 3;
  }
}
