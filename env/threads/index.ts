// `import 'pacman-gym/threads'`: batches across worker threads. Node only.
import type { BatchOf, Observing } from '../api/make.js';
import type { StartRunner } from '../api/many-games.js';
import { ParallelVecEnv } from '../api/parallel-vec-env.js';
import { VecEnv } from '../api/vec-env.js';
import type { ParallelVecOptions, VecOptions } from '../config/options.js';
import { setUpParallel } from '../config/players.js';
import { Setup } from '../config/setup.js';
import type { ObservationArray } from '../core/spaces.js';
import type { ObservationName } from '../observations/index.js';
import { THREADED_OPTIONS } from './share.js';
import { type ThreadOptions, ThreadedRunner } from './threaded-runner.js';

export { importParts } from './own-parts.js';

export interface Threaded {
  /** How many threads step games, the caller's included. */
  readonly threads: number;
  /** Stops the workers. They never keep a process alive, but hold their memory until this is called. */
  close(): void;
}

export type ThreadedOptions = VecOptions & ThreadOptions;
export type ThreadedVecEnv<Observations extends ObservationArray = ObservationArray> = VecEnv<Observations> &
  Threaded & { readonly options: ThreadedOptions };

function onThreads<Envs extends object>(create: (startRunner: StartRunner) => Envs): Envs & Threaded {
  let runner!: ThreadedRunner;
  const envs = create((setup, count) => (runner = new ThreadedRunner(setup, count)));
  return Object.assign(envs, { threads: runner.pool.threads, close: () => runner.pool.close() });
}

/** Like `makeVec`, and with the same games whatever the number of threads. Call `close()` when done. */
export function makeThreadedVec<Type extends ObservationName = 'features'>(
  id: string,
  count: number,
  options?: ThreadedOptions & Observing<Type>,
): ThreadedVecEnv<BatchOf<Type>> {
  return onThreads((startRunner) => new VecEnv(new Setup(id, options, THREADED_OPTIONS), count, startRunner));
}

/** The same for `makeParallelVec`. */
export function makeThreadedParallelVec<Type extends ObservationName = 'features'>(
  id: string,
  count: number,
  options?: ParallelVecOptions & ThreadOptions & Observing<Type>,
): ParallelVecEnv<BatchOf<Type>> & Threaded {
  return onThreads(
    (startRunner) => new ParallelVecEnv(setUpParallel(id, options, THREADED_OPTIONS), count, startRunner),
  );
}
