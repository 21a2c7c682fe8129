// The other side of one thread's games. Each episode draws one opponent from a pool.
import { checkAction } from '../../env/api/checks.js';
import type { MatchEnv, Side } from '../../env/api/match-env.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { ACTIONS } from '../actions.js';
import type { Agent } from '../agent.js';
import { builtInAgent } from '../built-in.js';
import { chooseActions, createContext, type EpisodeContext } from '../turn.js';
import { drawAction } from './actions.js';
import { type DensePolicy, playOnKernels } from './dense-policy.js';

/** An opponent that can be sent to another thread: the ghosts' own minds, a built-in agent's name, or a dense network. */
export type PortableOpponent = null | string | DensePolicy;

/** What a checkpoint keeps of one game. */
export interface OpponentState {
  drawn: number;
  /** By member, what a network with memory remembers. Any other agent's state starts afresh when a run resumes. */
  states: (Float32Array | null)[];
}

const UNDRAWN = -1;

export class Opponents {
  private readonly pool: (Agent | null)[] = [];
  /** Each game's opponent, as its place in the pool. */
  private readonly drawn: Int32Array;
  /** By seat. */
  private readonly contexts: (EpisodeContext | undefined)[];

  /** `random` gives a game's next random number. */
  constructor(
    private readonly envs: MatchEnv,
    private readonly side: Side,
    private readonly random: (slot: number) => number,
  ) {
    this.drawn = new Int32Array(envs.numEnvs).fill(UNDRAWN);
    this.contexts = Array.from({ length: envs.numEnvs * side.size }, () => undefined);
  }

  /** Puts an opponent in the pool's next place, or in that of another, whose episodes it takes over. */
  put(place: number, opponent: PortableOpponent | Agent): void {
    if (typeof opponent === 'string') this.pool[place] = builtInAgent(opponent);
    else if (opponent === null || 'act' in opponent) this.pool[place] = opponent;
    else this.pool[place] = { name: 'network', ...playOnKernels(opponent) };
  }

  /** Sets the side's actions for the next step, in the games that are under way. */
  act(isPlaying: (slot: number) => boolean, blunderChance: number): void {
    const { pool, drawn, side } = this;
    const slotsOf = pool.map((): number[] => []);
    for (let slot = 0; slot < drawn.length; slot++) {
      if (!isPlaying(slot)) continue;
      if (drawn[slot] === UNDRAWN) drawn[slot] = Math.floor(this.random(slot) * pool.length);
      slotsOf[drawn[slot]].push(slot);
    }
    pool.forEach((agent, place) => agent && this.ask(agent, side.waiting(slotsOf[place]), blunderChance));
  }

  endEpisode(slot: number): void {
    const { size } = this.side;
    this.drawn[slot] = UNDRAWN;
    this.contexts.fill(undefined, slot * size, (slot + 1) * size);
  }

  saveGame(slot: number): OpponentState {
    const { size } = this.side;
    const states = this.contexts
      .slice(slot * size, (slot + 1) * size)
      .map((context) => (context?.state instanceof Float32Array ? context.state.slice() : null));
    return { drawn: this.drawn[slot], states };
  }

  loadGame(slot: number, { drawn, states }: OpponentState): void {
    this.drawn[slot] = drawn;
    const agent = this.pool[drawn];
    states.forEach((state, member) => {
      if (state && agent)
        (this.contextOf(agent, slot * this.side.size + member).state as Float32Array).set(state);
    });
  }

  private ask(agent: Agent, seats: readonly number[], blunderChance: number): void {
    const { side } = this;
    const contexts = seats.map((seat) => this.contextOf(agent, seat));
    const seen = side.observe(seats);
    const chosen = chooseActions(agent, side.space, seen, contexts);
    if (chosen instanceof Promise) {
      // The run ends here, so how the promise settles is of no interest.
      chosen.catch(() => {});
      throw new PacmanGymError(
        `The opponent ${show(agent.name)} answers with a promise, and training cannot wait for each move. ` +
          'Use a built-in agent, a trained one, or one whose act returns a number.',
      );
    }
    const whose = ` from the opponent ${show(agent.name)}`;
    const actions = contexts.map(({ random }, row) => {
      checkAction(chosen?.[row], whose);
      const blunders = blunderChance > 0 && random() < blunderChance;
      return blunders ? drawAction(seen.actionMasks, row * ACTIONS, random()) : chosen[row];
    });
    side.act(seats, actions);
  }

  private contextOf(agent: Agent, seat: number): EpisodeContext {
    return (this.contexts[seat] ??= this.begin(agent, seat));
  }

  private begin(agent: Agent, seat: number): EpisodeContext {
    const { side, envs } = this;
    const slot = side.slotOf(seat);
    const ghost = side.isGhosts ? seat % side.size : undefined;
    return createContext(
      agent,
      () => this.random(slot),
      (seed) => envs.fork(slot, seed),
      ghost,
    );
  }
}
