// The other side of a learner's games. Each episode draws one opponent from a pool.
import { checkAction } from '../../env/api/checks.js';
import type { MatchEnv, Side } from '../../env/api/match-env.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { ACTIONS } from '../actions.js';
import type { Agent } from '../agent.js';
import type { Opponent } from '../training/learner.js';
import { chooseActions, createContext, type EpisodeContext } from '../turn.js';
import { drawAction } from './actions.js';

const UNDRAWN = -1;

export interface OpponentsState {
  drawn: Int32Array;
  /** By seat, what a network with memory remembers. Any other agent's state starts afresh when a run resumes. */
  states: (Float32Array | null)[];
}

export class Opponents {
  /** The round's generator, which gives the opponents all their chance. */
  private rng!: () => number;
  private blunderChance = 0;
  /** Each game's opponent, as an index into the pool. */
  private readonly drawn: Int32Array;
  /** By seat. */
  private readonly contexts: (EpisodeContext | undefined)[];

  /** The pool may grow, and its agents may change, between rounds. */
  constructor(
    private readonly pool: readonly Opponent[],
    private readonly envs: MatchEnv,
    private readonly side: Side,
  ) {
    this.drawn = new Int32Array(envs.numEnvs).fill(UNDRAWN);
    this.contexts = Array.from({ length: envs.numEnvs * side.size }, () => undefined);
  }

  beginRound(rng: () => number, blunderChance: number): void {
    this.rng = rng;
    this.blunderChance = blunderChance;
  }

  /** Sets the side's actions for the next step, in the games that are under way. */
  act(isPlaying: (slot: number) => boolean): void {
    const { pool, drawn } = this;
    const slotsOf = pool.map((): number[] => []);
    for (let slot = 0; slot < drawn.length; slot++) {
      if (!isPlaying(slot)) continue;
      if (drawn[slot] === UNDRAWN) drawn[slot] = Math.floor(this.rng() * pool.length);
      slotsOf[drawn[slot]].push(slot);
    }
    pool.forEach((agent, index) => agent && this.ask(agent, this.side.waiting(slotsOf[index])));
  }

  endEpisode(slot: number): void {
    const { size } = this.side;
    this.drawn[slot] = UNDRAWN;
    this.contexts.fill(undefined, slot * size, (slot + 1) * size);
  }

  saveState(): OpponentsState {
    const states = this.contexts.map((context) =>
      context?.state instanceof Float32Array ? context.state.slice() : null,
    );
    return { drawn: this.drawn.slice(), states };
  }

  loadState({ drawn, states }: OpponentsState): void {
    this.drawn.set(drawn);
    states.forEach((state, seat) => {
      const agent = this.pool[drawn[this.side.slotOf(seat)]];
      if (state && agent) (this.contextOf(agent, seat).state as Float32Array).set(state);
    });
  }

  private ask(agent: Agent, seats: readonly number[]): void {
    const { side } = this;
    const contexts = seats.map((seat) => this.contextOf(agent, seat));
    const seen = side.observe(seats);
    const actions = chooseActions(agent, side.space, seen, contexts);
    if (actions instanceof Promise) {
      // The run ends here, so how the promise settles is of no interest.
      actions.catch(() => {});
      throw new PacmanGymError(
        `The opponent ${show(agent.name)} answers with a promise, and training cannot wait for each move. ` +
          'Use a built-in agent, a trained one, or one whose act returns a number.',
      );
    }
    const whose = ` from the opponent ${show(agent.name)}`;
    for (let row = 0; row < seats.length; row++) checkAction(actions?.[row], whose);
    const withBlunders = seats.map((_, row) =>
      this.blunderChance > 0 && this.rng() < this.blunderChance
        ? drawAction(seen.actionMasks, row * ACTIONS, this.rng())
        : actions[row],
    );
    side.act(seats, withBlunders);
  }

  private contextOf(agent: Agent, seat: number): EpisodeContext {
    const { side, envs } = this;
    return (this.contexts[seat] ??= createContext(
      agent,
      () => this.rng(),
      (seed) => envs.fork(side.slotOf(seat), seed),
      side.isGhosts ? seat % side.size : undefined,
    ));
  }
}
