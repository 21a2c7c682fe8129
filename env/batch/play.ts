// One step of one game: its ticks, and each agent's reward.
import type { Variant } from '../config/variant.js';
import { countEvents, forgetEvents, writeTotals } from '../core/info.js';
import { type GhostRewardWeights, rewardFor } from '../core/rewards.js';
import { happens } from '../engine/chance.js';
import { directionOf } from '../engine/direction.js';
import { type Game, latest, tick } from '../engine/game.js';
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
import { type StepContext, Status } from './step-context.js';

export function play(context: StepContext, variant: Variant, game: Game, slot: number): void {
  const { results, eatenTiles } = context;
  const { state } = game;
  if (context.events[slot] !== Event.None) forgetEvents(results.infos, slot, context.events[slot]);
  let scored: Real = 0;
  let entry = slot * context.eatenTilesAGame;
  let reward = variant.weights.step;
  let stepEvents: Events = Event.None;
  let isOver = false;
  let hasChanged = false;
  for (let frame = variant.frameSkip; frame > 0 && !isOver; frame--) {
    if (!variant.isSticky || !sticks(game, variant)) state[Field.LastAction] = context.actions[slot];
    const score = state[Field.Score];
    const events = tick(game, state[Field.LastAction]);
    const points = pointsSince(state, score);
    if ((points | events) === 0) continue;
    hasChanged = true;
    if (points !== 0) {
      scored += points;
      capScore(state, score, points);
    }
    if (events === Event.None) continue;
    stepEvents |= events;
    reward += rewardFor(events, variant.weights);
    countEvents(results.infos, slot, events);
    if (events & Event.Food) eatenTiles[entry++] = latest.eatenAt;
    isOver =
      state[Field.Outcome] !== Outcome.Playing ||
      (variant.terminalOnLifeLoss && (events & Event.Death) !== 0);
  }
  context.events[slot] = stepEvents;
  if (hasChanged) writeTotals(results.infos, slot, game);
  results.rewards[slot] = variant.rewardsScore ? scored : reward;

  if (++state[Field.Steps] < variant.maxSteps && !isOver) return;
  context.status[slot] = isOver ? Status.Terminated : Status.Truncated;
  (isOver ? results.terminated : results.truncated)[slot] = 1;
}

/**
 * Whether this tick repeats the last action.
 * @outOfLine
 */
const sticks = (game: Game, variant: Variant): boolean => happens(game, variant.stickyActions);

/** @outOfLine */
export function steerGhosts(
  { ghostPlayers, steering }: StepContext,
  { state, ghostsEnd }: Game,
  slot: number,
): void {
  for (let player = 0; player < ghostPlayers.length; player++) {
    const { index, actions, countsBefore } = ghostPlayers[player];
    steering[index] = directionOf(actions[slot]);
    if (ghostAt(index) >= ghostsEnd) continue;
    countsBefore[0] = state[ghostAt(index) + Ghost.Catches];
    countsBefore[1] = state[ghostAt(index) + Ghost.TimesEaten];
  }
}

/**
 * A ghost that this game lacks gets nothing.
 * @outOfLine
 */
export function rewardGhosts(
  context: StepContext,
  weights: GhostRewardWeights,
  { state, ghostsEnd }: Game,
  slot: number,
): void {
  const { ghostPlayers } = context;
  const { deaths, dotsEaten, powerPelletsEaten, clears } = context.results.infos;
  for (let player = 0; player < ghostPlayers.length; player++) {
    const { index, results, countsBefore } = ghostPlayers[player];
    results.rewards[slot] = 0;
    if (ghostAt(index) >= ghostsEnd) continue;
    const catches = state[ghostAt(index) + Ghost.Catches] - countsBefore[0];
    results.rewards[slot] =
      weights.step +
      weights.catch * catches +
      weights.assist * (deaths[slot] - catches) +
      weights.eaten * (state[ghostAt(index) + Ghost.TimesEaten] - countsBefore[1]) +
      weights.dot * (dotsEaten[slot] + powerPelletsEaten[slot]) +
      weights.clear * clears[slot];
  }
}
