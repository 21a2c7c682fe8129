// What games against opponents add to training's games, on every thread: the pool, and chance that is each game's own.
import type { MatchEnv } from '../../env/api/match-env.js';
import type { Allocate } from '../../env/core/buffers.js';
import { scramble } from '../../env/engine/chance.js';
import type { Agent } from '../agent.js';
import type { Blueprint } from './blueprint.js';
import { Opponents, type OpponentState, type PortableOpponent } from './opponents.js';
import { definePerGame, type PerGame, type Share } from './per-game.js';
import type { Job, Threads } from './threads.js';

export class Contest {
  readonly state: PerGame<OpponentState>;
  /** A thread with no share has none. */
  readonly opponents!: Opponents;
  /** Each game's generator for this round. So it is of no matter which thread plays it. */
  private readonly generators: Int32Array;
  /** Its one entry is the chance that an opponent moves at random. */
  private readonly blunderChance: Float64Array;
  private readonly putOnThreads: Job<{ place: number; opponent: PortableOpponent | Agent }, void>;

  constructor(
    private readonly games: Share,
    envs: MatchEnv | undefined,
    { player }: Blueprint,
    threads: Threads,
    allocate: Allocate,
  ) {
    this.generators = allocate(Int32Array, games.numEnvs);
    this.blunderChance = allocate(Float64Array, 1);
    if (envs) {
      const otherSide = player === 'ghosts' ? envs.pacman : envs.ghosts;
      this.opponents = new Opponents(envs, otherSide, (slot) => this.random(slot));
    }
    this.putOnThreads = threads.defineOwned((_, { place, opponent }) => this.opponents.put(place, opponent));
    this.state = definePerGame(
      threads,
      games,
      (slot) => this.opponents.saveGame(slot),
      (slot, state) => this.opponents.loadGame(slot, state),
    );
  }

  /** As `Opponents.put`. An agent that is not portable needs the main thread to play all the games. */
  meet(place: number, opponent: PortableOpponent | Agent): void {
    this.putOnThreads(this.games.shares, { place, opponent });
  }

  beginRound(rng: () => number, blunderChance: number): void {
    const { generators } = this;
    for (let game = 0; game < generators.length; game++) generators[game] = rng() * 2 ** 32;
    this.blunderChance[0] = blunderChance;
  }

  /** The next number in [0, 1) of a game of this thread's share. */
  random(slot: number): number {
    return (scramble((this.generators[this.games.first + slot] += 0x9e3779b9) | 0) >>> 0) / 2 ** 32;
  }

  /** Sets the opponents' actions in this thread's games. */
  act(isPlaying: (slot: number) => boolean): void {
    this.opponents.act(isPlaying, this.blunderChance[0]);
  }
}
