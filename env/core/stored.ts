// What the stored formats have in common. docs/compatibility.md says what a change to one of them must keep.
import { PacmanGymError, show } from './errors.js';

/** The `format` field of each kind of JSON file. */
export const FORMATS = {
  agent: 'pacman-gym-agent',
  replay: 'pacman-gym-replay',
  results: 'pacman-gym-results',
} as const;

/** It searches for the format's name and does not parse, so that a damaged file is reported as what it was meant to be. */
export function kindOfFile(text: string): keyof typeof FORMATS | undefined {
  // Results hold replays, so they are looked for first.
  return (['results', 'replay', 'agent'] as const).find((kind) => text.includes(`"${FORMATS[kind]}"`));
}

/** Call this before anything else is checked, since a later release may have changed all the rest. */
export function refuseNewer(subject: string, version: unknown, latest: number): void {
  if (!(Number(version) > latest)) return;
  throw new PacmanGymError(
    `${subject} has the newer format ${show(version)}, and this pacman-gym reads up to ${latest}. Upgrade pacman-gym.`,
  );
}

/** The fields of a JSON file, given as text or as data. `damaged` words the error for text that is no JSON. */
export function fieldsOf(source: unknown, damaged: (reason: string) => string): Record<string, unknown> {
  try {
    return Object(typeof source === 'string' ? JSON.parse(source.replace(/^\uFEFF/, '')) : source);
  } catch (error) {
    throw new PacmanGymError(damaged((error as Error).message));
  }
}
