import { z } from 'zod';
import { PacmanGymError, show, suggest } from './errors.js';

/** An object schema that refuses unknown keys, and suggests the nearest known one. */
export function record<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? suggest(issue.keys[0], Object.keys(shape)) : undefined,
  });
}

/** Checks data from outside. `noun` names its keys in the error: "option", "replay field". */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  noun: string,
  within: readonly string[] = [],
): z.output<Schema> {
  // Asking for the input is slow, and the server checks every step, so only a failure does.
  const quick = schema.safeParse(value);
  const result = quick.success ? quick : schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  throw new PacmanGymError(explain(result.error.issues[0], noun, within));
}

function explain(issue: z.core.$ZodIssue, noun: string, within: readonly PropertyKey[]): string {
  const path = [...within, ...issue.path].map(String);
  if (issue.code === 'unrecognized_keys') {
    return `Unknown ${noun} ${show([...path, issue.keys[0]].join('.'))}. ${issue.message}`;
  }
  const subject = path.length > 0 ? `${noun} ${show(path.join('.'))}` : `${noun}s`;
  const fix =
    issue.code === 'invalid_value'
      ? suggest(issue.input, issue.values.map(String))
      : `${issue.message.replace(/^Invalid input: e/, 'E')}.`;
  return issue.input === undefined
    ? `Missing ${subject}. ${fix}`
    : `Bad ${subject}: ${show(issue.input)}. ${fix}`;
}
