// State that each thread keeps for its own games, gathered into one list for a checkpoint.
import type { Threads } from './threads.js';

/** How the games are shared out. This thread has those from `first` up to `end`. */
export interface Share {
  readonly numEnvs: number;
  /** How many threads have a share. */
  readonly shares: number;
  readonly first: number;
  readonly end: number;
}

export interface PerGame<State> {
  save(): State[];
  load(states: State[]): void;
}

/** Like a job, it must be defined on every thread. A slot counts from the start of a thread's share. */
export function definePerGame<State>(
  threads: Threads,
  { shares, first, end }: Share,
  save: (slot: number) => State,
  load: (slot: number, state: State) => void,
): PerGame<State> {
  const saveShares = threads.defineOwned(() => Array.from({ length: end - first }, (_, slot) => save(slot)));
  const loadShares = threads.defineOwned((_, all: State[]) =>
    all.slice(first, end).forEach((state, slot) => load(slot, state)),
  );
  return {
    save: () => saveShares(shares).flat() as State[],
    load: (states) => void loadShares(shares, states),
  };
}
