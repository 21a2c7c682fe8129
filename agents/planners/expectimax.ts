import { reseed } from '../../env/engine/chance.js';
import { type Game, tick } from '../../env/engine/game.js';
import { Event, type Events, Field } from '../../env/engine/state.js';
import type { Agent } from '../agent.js';
import { forkedGame } from '../fork.js';
import { Heuristic, type Tactics } from './heuristic.js';
import { listOf, movesOf } from './moves.js';
import { forEachOutcomeUpTo } from './outcomes.js';

const DEPTH = 2;
/** So that a reward is taken now, and not put off for ever. */
const DISCOUNT = 0.9;
/** It sees too little to lie in wait by a power pellet for long. */
const TACTICS: Tactics = { pelletThreshold: 0.2, spareTicks: () => 20 };
/** In dots. */
const DEATH_COST = 1000;
/** A tick with more outcomes than this is sampled instead. */
const MAX_OUTCOMES = 24;
const SAMPLES = 8;

/** Looks two moves ahead, taking its own best move and the average over all that the ghosts may do. */
export function expectimaxAgent(): Agent {
  return {
    name: 'expectimax',
    act(turn) {
      const game = forkedGame(turn);
      const heuristic = new Heuristic(game, TACTICS);
      const moves = listOf(movesOf(game));
      const values = moves.map((move) => qValue(game, move, DEPTH, heuristic));
      return moves[values.indexOf(Math.max(...values))];
    },
  };
}

function qValue(game: Game, move: number, depth: number, heuristic: Heuristic): number {
  const before = heuristic.evaluate(game);
  return expectation(game, move, (events) => {
    if (events & Event.Death) return -DEATH_COST;
    if (events & Event.Clear) return heuristic.clearReward(before);
    const reward = heuristic.reward(before, game, heuristic.evaluate(game));
    if (depth === 1) return reward;
    const next = listOf(movesOf(game)).map((reply) => qValue(game, reply, depth - 1, heuristic));
    return reward + DISCOUNT * Math.max(...next);
  });
}

/** The expectation of `valueOf` over the outcomes of a move. The game ends as it began. */
function expectation(game: Game, move: number, valueOf: (events: Events) => number): number {
  let exact = 0;
  if (forEachOutcomeUpTo(game, move, MAX_OUTCOMES, (chance, events) => (exact += chance * valueOf(events))))
    return exact;

  const before = game.state.slice();
  let sum = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    reseed(game, before[Field.RandomLow] ^ sample);
    sum += valueOf(tick(game, move));
    game.state.set(before);
  }
  return sum / SAMPLES;
}
