// What the page and its training worker say to each other, and what the library keeps of a run.
import type { Metrics, TrainerCheckpoint, TrainerOptions } from 'pacman-gym/agents/tfjs';
import type { Address } from '../ui/address.js';

export type Order = TrainerOptions;

export interface Progress {
  readonly metrics: Metrics;
  /** The agent so far, as the text of its file. */
  readonly agent: string;
  readonly checkpoint: TrainerCheckpoint;
}

export type Report = Progress | { readonly error: string };

export interface RunRecord {
  /** The settings that it began with. */
  readonly address: Address<'train'>;
  /** A stored run that says "training" was cut off, or goes on in another tab. */
  readonly state: 'training' | 'stopped' | 'finished';
  readonly history: readonly Metrics[];
  /** A finished run has none. */
  readonly checkpoint?: TrainerCheckpoint;
}
