// The one place where a learner's steps are counted, and where what is held out is kept from it.
import { checkKeys, seedsOf, type VecResetOptions } from '../../env/api/checks.js';
import { runLocally } from '../../env/api/many-games.js';
import { VecEnv } from '../../env/api/vec-env.js';
import { Status } from '../../env/batch/step-context.js';
import type { Setup } from '../../env/config/setup.js';
import type { VecStep } from '../../env/core/buffers.js';
import { PacmanGymError } from '../../env/core/errors.js';
import type { PacManState } from '../../env/engine/pacman-state.js';

/** What a run has used. All its envs share it. */
export class Ledger {
  steps = 0;
  /** Whether the learner or its agent asked for more than observations. */
  seesState = false;
  /** Training ends when evaluation begins, so an env that is kept cannot serve the next run. */
  hasEnded = false;

  constructor(readonly budget: number) {}

  /** Refuses steps that the budget has no room for. */
  check(steps: number): void {
    if (this.hasEnded) {
      throw new PacmanGymError(
        'These games belong to a run whose training has ended. Each run trains from scratch, on envs of its own.',
      );
    }
    if (this.steps + steps <= this.budget) return;
    throw new PacmanGymError(
      `This run has ${this.budget - this.steps} of its ${this.budget} steps left, which is too few for ${steps} more. ` +
        'End training within the budget: a step of a batch counts once for each of its games.',
    );
  }
}

/** A batch of a task's training games. Its setup has no held-out maze or variant, so no id can choose one. */
export class TrainingEnv extends VecEnv {
  /** Every seed that it is given goes under `trainingSeed`. Games that are given none start from `firstSeed`. */
  constructor(
    setup: Setup,
    numEnvs: number,
    private readonly ledger: Ledger,
    private readonly trainingSeed: string,
    private readonly firstSeed: string,
  ) {
    super(setup, numEnvs, runLocally);
  }

  override step(actions: ArrayLike<number>): VecStep {
    this.ledger.check(this.numEnvs);
    const step = super.step(actions);
    this.ledger.steps += this.numEnvs;
    return step;
  }

  override reset(options: VecResetOptions = {}): VecStep {
    checkKeys(options, 'reset', ['seed', 'mask', 'state', 'mazeId', 'variantId']);
    if (options.state !== undefined) throw cannotStartFrom('a state');
    const seeds = seedsOf(options.seed, this.numEnvs).map((seed, slot) => {
      if (String(seed).startsWith('episode:')) throw cannotStartFrom("an episode's own seed");
      const isFirst = this.runner.status[slot] === Status.Unstarted;
      return seed === null && !isFirst ? null : `${this.trainingSeed}/${seed ?? `${this.firstSeed}/${slot}`}`;
    });
    return super.reset({ ...options, seed: seeds });
  }

  override restore(): never {
    throw cannotStartFrom('a snapshot');
  }

  override state(index: number): PacManState {
    this.ledger.seesState = true;
    return super.state(index);
  }

  /** A planner's advice, as from Python's `expert_actions`, comes through this too. */
  override snapshot(index?: number): Uint8Array {
    this.ledger.seesState = true;
    return super.snapshot(index);
  }
}

const cannotStartFrom = (start: string): PacmanGymError =>
  new PacmanGymError(
    `A benchmark's training games cannot start from ${start}, which could be a held-out game. Reset with a seed of your own, or with none.`,
  );
