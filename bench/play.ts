// A batch that plays at random, for the scripts that measure it.
import { type ParallelVecOptions, createRandom, makeParallelVec, makeVec } from 'pacman-gym';
import { makeThreadedVec } from 'pacman-gym/threads';

export interface Work extends ParallelVecOptions {
  readonly id: string;
  readonly games: number;
  readonly threads?: number;
  /** Whether every ghost is an agent too. */
  readonly team?: boolean;
}

/** Enough for several episodes, so that games are at every stage and resets come at their usual rate. */
const WARM_UP_STEPS = 600;
const ACTION_SETS = 251;

/** Returns the function that plays one step of a batch that is warmed up. */
export function startPlaying({ id, games, team, ...options }: Work): () => void {
  const random = createRandom('bench');
  // The four directions at random, as the yardstick plays.
  const draw = (): Uint8Array => new Uint8Array(games).map(() => 1 + random() * 4);
  const play = <Actions>(
    envs: { reset(options: object): unknown; step(actions: Actions): unknown },
    make: () => Actions,
  ) => {
    const sets = Array.from({ length: ACTION_SETS }, make);
    let turn = 0;
    const step = (): void => void envs.step(sets[turn++ % ACTION_SETS]);
    envs.reset({ seed: 'bench' });
    while (turn < WARM_UP_STEPS) step();
    return step;
  };
  if (!team) return play((options.threads ? makeThreadedVec : makeVec)(id, games, options), draw);
  const envs = makeParallelVec(id, games, options);
  return play(envs, () => Object.fromEntries(envs.agents.map((agent) => [agent, draw()])));
}
