import { reseed } from '../../env/engine/chance.js';
import { type Game, tick } from '../../env/engine/game.js';
import { Event, type Events, Field } from '../../env/engine/state.js';
import type { Agent } from '../agent.js';
import { forkedGame } from '../fork.js';
import { Appraiser } from './appraiser.js';
import { listOf, movesOf } from './moves.js';
import { forFewOutcomes } from './outcomes.js';

const DEPTH = 2;
/** So that a gain is taken now, and not put off for ever. */
const DISCOUNT = 0.9;
/** It sees too little to lie in wait by a power pellet for long. */
const THRIFT = 0.2;
/** In dots. */
const DEATH_COST = 1000;
/** A tick with more outcomes than this is sampled instead. */
const MOST_OUTCOMES = 24;
const SAMPLES = 8;

/** Looks two moves ahead, taking its own best move and the average over all that the ghosts may do. */
export function expectimaxAgent(): Agent {
  return {
    name: 'expectimax',
    act(turn) {
      const game = forkedGame(turn);
      const appraiser = new Appraiser(game, THRIFT);
      const moves = listOf(movesOf(game));
      const values = moves.map((move) => valueOfMove(game, move, DEPTH, appraiser));
      return moves[values.indexOf(Math.max(...values))];
    },
  };
}

function valueOfMove(game: Game, move: number, depth: number, appraiser: Appraiser): number {
  const before = appraiser.standing(game);
  return averageAfter(game, move, (events) => {
    if (events & Event.Death) return -DEATH_COST;
    if (events & Event.Clear) return appraiser.gainOfClear(before);
    const gain = appraiser.gain(before, game, appraiser.standing(game));
    if (depth === 1) return gain;
    const next = listOf(movesOf(game)).map((reply) => valueOfMove(game, reply, depth - 1, appraiser));
    return gain + DISCOUNT * Math.max(...next);
  });
}

/** The expectation of `judge` over the outcomes of a move. The game ends as it began. */
function averageAfter(game: Game, move: number, judge: (events: Events) => number): number {
  let exact = 0;
  if (forFewOutcomes(game, move, MOST_OUTCOMES, (chance, events) => (exact += chance * judge(events))))
    return exact;

  const before = game.state.slice();
  let sum = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    reseed(game, before[Field.RandomLow] ^ sample);
    sum += judge(tick(game, move));
    game.state.set(before);
  }
  return sum / SAMPLES;
}
