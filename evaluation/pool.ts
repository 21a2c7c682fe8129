// Which pool of generated mazes an evaluation plays.
import { CATALOG, POOL_OPTIONS, envIds } from '../env/config/catalog.js';
import { type EnvOptions, PARALLEL_OPTIONS } from '../env/config/options.js';
import { Setup } from '../env/config/setup.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { validate } from '../env/core/validate.js';
import { POOL_SIZE } from '../env/mazes/maze-pool.js';

/** The test pool is the held-out one: training plays the train pool. */
export type Pool = NonNullable<EnvOptions['split']>;

/** `options` over those that a user's id was registered with. A stored file may name an id that is not registered. */
export const withPresets = (id: string, options: EnvOptions = {}): EnvOptions =>
  envIds().includes(id) && CATALOG.get(id).presets
    ? new Setup(id, options, PARALLEL_OPTIONS).options
    : options;

/** The pool that `make` would play. A game without pools, or with a maze of its own, has none. */
export function poolOf(id: string, options: EnvOptions): Pool | null {
  const defaults: EnvOptions = envIds().includes(id) ? CATALOG.get(id).defaults : {};
  const { maze, split = defaults.split } = withPresets(id, options);
  return maze === undefined ? (split ?? null) : null;
}

/**
 * The options to evaluate with: the whole held-out pool, unless the train pool is asked for. A `mazeCount` with
 * no `split` is the size of the train pool, as it is for `make`, and so has no bearing on the held-out one.
 */
export function withHeldOutPool(id: string, options: EnvOptions): EnvOptions {
  if (poolOf(id, options) === null || options.split === 'train') return options;
  const { mazeCount, split = 'test', ...others } = options;
  validate(POOL_OPTIONS.mazeCount.optional(), mazeCount, 'option', ['mazeCount']);
  // A user's id that is registered on the test pool says how large that pool is.
  const presets = withPresets(id);
  const wholeSize = (presets.split === 'test' && presets.mazeCount) || POOL_SIZE;
  if (options.split === 'test' && (mazeCount ?? wholeSize) !== wholeSize) {
    throw new PacmanGymError(
      `An evaluation plays the whole held-out test pool, so mazeCount cannot limit it to ${show(mazeCount)}. ` +
        'Leave mazeCount out, or set split to "train" to play the mazes of training.',
    );
  }
  return { ...others, split, ...(presets.mazeCount && { mazeCount: wholeSize }) };
}
