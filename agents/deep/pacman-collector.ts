// PPO's source of experience: it fills a rollout by playing Pac-Man with the policy.
import { type ObservationArray, sizeOf } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';
import { drawAction, softmaxInto } from './actions.js';
import { pickRows, range } from './arrays.js';
import type { TrainingGames } from './games.js';
import type { Network } from './network.js';
import type { Rollout } from './rollout.js';
import type { Job } from './threads.js';
import type { Workspace } from './workspace.js';

export class PacmanCollector {
  /** What the network remembers of each game's episode. */
  private readonly states: Float32Array;
  /** The random number for each move. They are drawn beforehand, so it is of no matter which thread plays it. */
  private readonly draws: Float64Array;
  private readonly games: TrainingGames;
  private readonly observationSize: number;
  private readonly playShares: Job<void, void>;

  constructor(
    { games, threads, allocate, blueprint }: Workspace,
    private readonly network: Network,
    private readonly rollout: Rollout,
  ) {
    this.games = games;
    this.observationSize = sizeOf(blueprint.space);
    this.states = allocate(Float32Array, rollout.initialStates.length);
    this.draws = allocate(Float64Array, rollout.size);
    this.playShares = threads.defineOwned(() => this.playShare());
  }

  collect(rng: () => number): void {
    const { draws } = this;
    for (let row = 0; row < draws.length; row++) draws[row] = rng();
    this.rollout.initialStates.set(this.states);
    this.playShares(this.games.shares);
  }

  saveState(): { states: Float32Array } {
    return { states: this.states.slice() };
  }

  /** Checkpoints of release 0.1.0 have no states. */
  loadState({ states }: { states?: Float32Array }): void {
    this.states.set(states ?? []);
  }

  /** Plays all the steps of this thread's games. */
  private playShare(): void {
    const { games, rollout } = this;
    const { first, end } = games;
    const states = this.states.subarray(first * rollout.stateSize, end * rollout.stateSize);
    for (let row = first; row < rollout.size; row += rollout.numEnvs) {
      this.act(row, states);
      this.step(row, states);
    }
    rollout.nextValues.set(this.valuesOf(games.now.observations, states), first);
  }

  /** Samples each game's action into the rows from `firstRow`. */
  private act(firstRow: number, states: Float32Array): void {
    const { games, rollout, draws } = this;
    const { observations, masks } = rollout;
    observations.set(games.now.observations, firstRow * this.observationSize);
    masks.set(games.now.actionMasks, firstRow * ACTIONS);

    const rows = range(firstRow, firstRow + games.end - games.first);
    const [logits, values, nextStates] = this.network.forward({ observations, rows, states });
    if (nextStates) states.set(nextStates.subarray(0, states.length));
    const probabilities = new Float64Array(ACTIONS);
    for (let i = 0, row = firstRow; i < rows.length; i++, row++) {
      const logTotal = softmaxInto(probabilities, logits, i * ACTIONS, masks, row * ACTIONS);
      const action = drawAction(probabilities, 0, draws[row]);
      rollout.actions[row] = action;
      rollout.logProbabilities[row] = logits[i * ACTIONS + action] - logTotal;
      rollout.values[row] = values[i];
    }
  }

  /** Plays those actions, and notes what came of them. */
  private step(firstRow: number, states: Float32Array): void {
    const { games, rollout } = this;
    const { stateSize } = rollout;
    const actions = rollout.actions.subarray(firstRow, firstRow + games.end - games.first);
    const { rewards, terminated, truncated, finalObservations } = games.step(actions);
    for (let slot = 0, row = firstRow; slot < actions.length; slot++, row++) {
      rollout.rewards[row] = rewards[slot];
      rollout.ended[row] = terminated[slot] | truncated[slot];
      rollout.finalValues[row] = 0;
    }

    // An episode that only ran out of steps still had a future, worth the value of its last observation.
    if (finalObservations && truncated.includes(1)) {
      const slots = range(0, actions.length).filter((slot) => truncated[slot] && !terminated[slot]);
      const last = pickRows(finalObservations, slots, this.observationSize);
      const values = slots.length > 0 ? this.valuesOf(last, pickRows(states, slots, stateSize)) : [];
      slots.forEach((slot, i) => (rollout.finalValues[firstRow + slot] = values[i]));
    }
    for (let slot = 0; slot * stateSize < states.length; slot++) {
      if (rollout.ended[firstRow + slot]) states.fill(0, slot * stateSize, (slot + 1) * stateSize);
    }
  }

  /** Values observations in the rollout's spare rows, and leaves the states as they are. */
  private valuesOf(some: ObservationArray, states: Float32Array): Float32Array {
    const { observations, size } = this.rollout;
    const first = size + this.games.first;
    const rows = range(first, first + some.length / this.observationSize);
    observations.set(some, first * this.observationSize);
    const [, values] = this.network.forward({ observations, rows, states });
    return values.subarray(0, rows.length);
  }
}
