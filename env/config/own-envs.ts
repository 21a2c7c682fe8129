// Ids of a user's own.
import { z } from 'zod';
import { PacmanGymError, show } from '../core/errors.js';
import { record, validate } from '../core/validate.js';
import { PACMAN } from '../observations/encoder.js';
import { CATALOG } from './catalog.js';
import type { EnvOptions } from './options.js';
import { Setup } from './setup.js';

export interface EnvDefinition {
  /** The id that it builds on, which may be a user's own too. */
  readonly base: string;
  /** They take the place of the base's defaults, and those given to `make` go over them. */
  readonly options?: EnvOptions;
  readonly summary?: string;
}

const DEFINITION = record({
  base: z.string(),
  options: z.unknown().optional(),
  summary: z.string().optional(),
});
/** The form that Gymnasium takes too. */
const ID = /^[A-Za-z][\w.-]{0,90}-v\d{1,6}$/;

/** The registered ids. Each is rebased on a built-in id, so that a worker can register them in any order. */
export const OWN_ENVS = new Map<string, Required<EnvDefinition>>();

/** Adds an id that works wherever the built-in ones do. Its options are checked now. */
export function registerEnv(id: string, definition: EnvDefinition): void {
  if (typeof id !== 'string' || !ID.test(id)) {
    throw new PacmanGymError(
      `Bad env id: ${show(id)}. Use letters, digits and hyphens, then a version, as in "Mine-v0".`,
    );
  }
  const {
    base,
    options,
    summary = `${base} with options of its own.`,
  } = validate(DEFINITION, definition, 'registerEnv field');
  const setup = new Setup(base, options);
  setup.planObservation(PACMAN);
  addCheckedEnv(id, { base: OWN_ENVS.get(base)?.base ?? base, options: setup.options, summary });
}

/** Adds an entry of `OWN_ENVS`. It may name an observation or a mind that this thread lacks, and never needs. */
export function addCheckedEnv(id: string, definition: Required<EnvDefinition>): void {
  const { base, options, summary } = definition;
  CATALOG.add(id, { ...CATALOG.get(base), summary, presets: options });
  OWN_ENVS.set(id, definition);
}
