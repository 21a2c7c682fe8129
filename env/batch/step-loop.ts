// The work of one step of a batch. This, and all that it calls, is also compiled to WebAssembly (see docs/compiler.md).
import { forgetEvents, writeTotals } from '../core/info.js';
import type { Exits } from '../engine/direction.js';
import { openDirections, startGame } from '../engine/phases.js';
import { Event, type Events, ghostAt } from '../engine/state.js';
import type { Encoder } from '../observations/encoder.js';
import { areSixteen } from '../wasm/intrinsics.js';
import { play, rewardGhosts, steerGhosts } from './play.js';
import { prefetchBoards } from './prefetch.js';
import { type StepContext, Status } from './step-context.js';

const ALL_EVENTS: Events = -1;

/** Where each game has its own board, this many fit in the cache together. */
const GAMES_AT_ONCE = 32;

/** Lists the games that are not playing, and returns how many there are. */
export function listEnded({ status, ended }: StepContext): number {
  let count = 0;
  for (let slot = 0; slot < status.length; slot++) {
    while (slot + 16 < status.length && areSixteen(status, slot, Status.Playing)) slot += 16;
    ended[count] = slot;
    count += status[slot] === Status.Playing ? 0 : 1;
  }
  return count;
}

/** Plays a step of every game, and writes the masks and these encoders' observations. */
export function step(context: StepContext, { encoders }: { readonly encoders: readonly Encoder[] }): void {
  const { games, prefetchList } = context;
  const together = prefetchList === null ? games.length : GAMES_AT_ONCE;
  for (let first = 0; first < games.length; first += together) {
    const end = Math.min(first + together, games.length);
    if (prefetchList !== null) prefetchBoards(prefetchList, games, first, end);
    playAll(context, first, end);
    writeMasks(context, first, end);
    for (const encoder of encoders) {
      if (prefetchList !== null && encoder.prefetch) encoder.prefetch(prefetchList, games, first, end);
      paint(context, encoder, first, end);
    }
  }
}

/**
 * Plays a step of these games. One that has ended starts the episode that it has been assigned, and ignores its actions.
 * @outOfLine
 */
function playAll(context: StepContext, first: number, end: number): void {
  const { games, status } = context;
  const hasGhostPlayers = context.ghostPlayers.length > 0;
  for (let slot = first; slot < end; slot++) {
    if (status[slot] !== Status.Playing) {
      restart(context, slot);
      clearOutcome(context, slot);
      continue;
    }
    const variant = context.variants[context.variantIds[slot]];
    if (hasGhostPlayers) steerGhosts(context, games[slot], slot);
    play(context, variant, games[slot], slot);
    if (hasGhostPlayers) rewardGhosts(context, variant.ghostWeights, games[slot], slot);
  }
}

/** @outOfLine */
function restart(context: StepContext, slot: number): void {
  startGame(context.games[slot]);
  context.status[slot] = Status.Playing;
  resetInfo(context, slot);
}

/** Writes a game's info as after a reset, and has `paint` draw its whole board. */
export function resetInfo({ games, results, events }: StepContext, slot: number): void {
  forgetEvents(results.infos, slot, ALL_EVENTS);
  writeTotals(results.infos, slot, games[slot]);
  events[slot] = Event.Refill;
}

export function clearOutcome({ results, ghostPlayers }: StepContext, slot: number): void {
  results.rewards[slot] = results.terminated[slot] = results.truncated[slot] = 0;
  for (const player of ghostPlayers) player.results.rewards[slot] = 0;
}

/** Starts the episodes that the listed games have been assigned, and leaves their rewards and endings to be read. */
export function restartEnded(context: StepContext, count: number): void {
  for (let index = 0; index < count; index++) {
    const slot = context.ended[index];
    restart(context, slot);
    writeMasks(context, slot, slot + 1);
  }
}

export function keepFinals({ ended, finalObservations, finalInfos }: StepContext, count: number): void {
  for (let index = 0; index < count; index++) {
    const slot = ended[index];
    for (const kept of finalObservations)
      kept.to.set(kept.from.subarray(slot * kept.size, (slot + 1) * kept.size), slot * kept.size);
    for (const kept of finalInfos) kept.to[slot] = kept.from[slot];
  }
}

/**
 * Brings one agent's observations of these games up to date.
 * @outOfLine
 */
export function paint(context: StepContext, encoder: Encoder, first: number, end: number): void {
  const { games, events, changed } = context;
  const together = encoder.drawsInOrder ? 1 : games.length;
  for (let start = first; start < end; start += together) {
    const stop = Math.min(start + together, end) | 0;
    // A branch on whether Pac-Man ate would often be mispredicted, so those games are listed without one.
    let count = 0;
    for (let slot = start; slot < stop; slot++) {
      changed[count] = slot;
      count += Number((events[slot] & (Event.Refill | Event.Food)) !== 0);
    }
    for (let index = 0; index < count; index++) paintBoard(context, encoder, changed[index]);
    for (let slot = start; slot < stop; slot++) encoder.drawActors(games[slot], slot);
  }
}

function paintBoard(
  { games, events, eatenTiles, eatenTilesAGame, results }: StepContext,
  encoder: Encoder,
  slot: number,
): void {
  if (events[slot] & Event.Refill) return encoder.drawBoard(games[slot], slot);
  const eaten = results.infos.dotsEaten[slot] + results.infos.powerPelletsEaten[slot];
  for (let entry = 0; entry < eaten; entry++)
    encoder.eraseDot(games[slot], slot, eatenTiles[slot * eatenTilesAGame + entry]);
}

export function paintEnded(context: StepContext, encoder: Encoder, count: number): void {
  for (let index = 0; index < count; index++)
    paint(context, encoder, context.ended[index], context.ended[index] + 1);
}

export function writeMasks(context: StepContext, first: number, end: number): void {
  const { games, ghostPlayers } = context;
  const { actionMasks } = context.results;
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
