// A reward that the user's code works out, in place of the game's.
import { PacmanGymError, show } from '../../env/core/errors.js';
import type { VecStep } from '../../env/index.js';
import { type Info, infoAt } from '../../env/core/info.js';
import { type ObservationArray, sizeOf, type Space } from '../../env/core/spaces.js';

/** One step of one game. The arrays are read-only, and valid only during the call. */
export interface Transition {
  /** What the agent saw when it chose the action. A `discrete` state is an array of one number. */
  readonly previousObservation: ObservationArray;
  readonly action: number;
  /** Where the action led. At an episode's end, this is its last observation. */
  readonly observation: ObservationArray;
  /** The game's own reward, from the `rewards` option. */
  readonly reward: number;
  readonly terminated: boolean;
  readonly truncated: boolean;
  readonly info: Info;
}

/** Gives the reward to learn from. It is asked about many games in turn, so it should keep no memory. */
export type RewardFunction = (transition: Transition) => number;

/** The rewards for a batch's step from `before` to `after`. */
export function ownRewards(
  rewardOf: RewardFunction,
  space: Space,
  before: { observations: ObservationArray; actions: Uint8Array; isResetting(game: number): boolean },
  after: VecStep,
): Float64Array {
  const size = sizeOf(space);
  const rowOf = (rows: ObservationArray, game: number): ObservationArray =>
    rows.subarray(game * size, (game + 1) * size);

  return after.rewards.map((reward, game) => {
    if (before.isResetting(game)) return 0;
    const terminated = after.terminated[game] === 1;
    const truncated = after.truncated[game] === 1;
    const hasEnded = terminated || truncated;
    const own = rewardOf({
      previousObservation: rowOf(before.observations, game),
      action: before.actions[game],
      observation: rowOf((hasEnded ? after.finalObservations : null) ?? after.observations, game),
      reward,
      terminated,
      truncated,
      info: infoAt((hasEnded ? after.finalInfos : null) ?? after.infos, game),
    });
    if (Number.isFinite(own)) return own;
    throw new PacmanGymError(
      `The \`reward\` function returned ${(own as unknown) instanceof Promise ? 'a promise' : show(own)}. ` +
        'It must return a finite number for every step. Check the names that it reads.',
    );
  });
}
