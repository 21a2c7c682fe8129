// `import 'pacman-gym/threads'`: the vector env across worker threads. Node only.
import type { BatchOf, Observing } from '../api/make.js';
import type { ObservationName } from '../observations/index.js';
import { type ThreadedOptions, ThreadedVecEnv } from './threaded-vec-env.js';

export { importParts } from './own-parts.js';
export type { ThreadedOptions, ThreadedVecEnv };

/** Like `makeVec`, and with the same games whatever the number of threads. Call `close()` when done. */
export function makeThreadedVec<Type extends ObservationName = 'features'>(
  id: string,
  count: number,
  options?: ThreadedOptions & Observing<Type>,
): ThreadedVecEnv<BatchOf<Type>> {
  return new ThreadedVecEnv(id, count, options);
}
