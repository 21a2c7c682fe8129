// What the page and its training worker say to each other.
import type { EnvOptions } from 'pacman-gym';
import type { Metrics } from 'pacman-gym/agents/tfjs';

export interface Order {
  readonly env: string;
  readonly envOptions: EnvOptions;
  readonly seconds: number;
  readonly seed: number;
}

export interface Progress {
  readonly metrics: Metrics;
  /** The agent so far, as the text of its file. */
  readonly agent: string;
}

export type Report = Progress | { readonly error: string };
