// Checks the `rules` option against the numbers that a rule set has.
import { z } from 'zod';
import type { RuleSet, Rules } from '../engine/game.js';
import { record, validate } from '../core/validate.js';

// The bounds keep every counter within its 32-bit word, and every tick short.
const score = z.int().min(-100_000).max(100_000);
const ticks = z.int().min(0).max(1_000_000);
const speed = z.number().min(0).max(8);

const RULES: Record<string, z.ZodType> = {
  lives: z.int().min(1).max(1000),
  levels: z.int().min(0).max(1_000_000),
  startLevel: z.int().min(1).max(1_000_000),
  extraLifeScore: z.int().min(0).max(1e9),
  ghostRandomness: z.number().min(0).max(1),
  ticksPerTile: z.int().min(1).max(1000),
  ballsPerLevel: z.int().min(1).max(1_000_000),
  laps: z.int().min(0).max(1_000_000),
  secondPlayer: z.boolean(),
};

function schemaOf(name: string): z.ZodType {
  if (name in RULES) return RULES[name];
  if (name.endsWith('Score')) return score;
  return name.endsWith('Speed') ? speed : ticks;
}

export function resolveRules(ruleSet: RuleSet, overrides: unknown): Rules {
  const shape = Object.entries(ruleSet.defaults).map(([name, standard]): [string, z.ZodType] => {
    // A game with no ghosts has no lives to set.
    const schema = name === 'lives' && standard === 0 ? z.literal(0) : schemaOf(name);
    return [name, (standard === null ? schema.nullable() : schema).default(standard)];
  });
  const rules = validate(record(Object.fromEntries(shape)), overrides, 'option', ['rules']);
  // Copying over the defaults gives all rules of one set the same shape, which the hot loop relies on.
  return Object.assign({ ...ruleSet.defaults }, rules);
}
