// Checks the `rules` option against the numbers that a rule set has.
import { z } from 'zod';
import type { RuleSet, Rules } from '../engine/game.js';
import { record, validate } from '../core/validate.js';

// The bounds keep every counter within its 32-bit word, and every tick short.
const score = z.int().min(-100_000).max(100_000);
const ticks = z.int().min(0).max(1_000_000);
const speed = z.number().min(0).max(8);

const COMMON_LIMITS: RuleSet['limits'] = {
  lives: { min: 1, max: 1000 },
  levels: { min: 0, max: 1_000_000 },
  startLevel: { min: 1, max: 1_000_000 },
};

function schemaOf({ limits }: RuleSet, name: string, byDefault: unknown): z.ZodType {
  if (typeof byDefault === 'boolean') return z.boolean();
  // A game with no ghosts has no lives to set.
  if (name === 'lives' && byDefault === 0) return z.literal(0);
  const range = limits?.[name] ?? COMMON_LIMITS?.[name];
  if (range) return (range.isFraction ? z.number() : z.int()).min(range.min).max(range.max);
  if (name.endsWith('Score')) return score;
  return name.endsWith('Speed') ? speed : ticks;
}

/** `idDefaults` are the id's own changes to the rule set's defaults. */
export function resolveRules(ruleSet: RuleSet, overrides: unknown, idDefaults?: object): Rules {
  const shape = Object.entries({ ...ruleSet.defaults, ...idDefaults }).map(
    ([name, byDefault]): [string, z.ZodType] => {
      const schema = schemaOf(ruleSet, name, byDefault);
      return [name, (byDefault === null ? schema.nullable() : schema).default(byDefault)];
    },
  );
  const rules = validate(record(Object.fromEntries(shape)), overrides, 'option', ['rules']);
  // Copying over the defaults gives all rules of one set the same shape, which the hot loop relies on.
  return Object.assign({ ...ruleSet.defaults }, rules);
}
