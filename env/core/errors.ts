import { closest } from 'fastest-levenshtein';

/** A mistake in what the caller gave us. The message names the cause and the fix, so it needs no stack trace. */
export class PacmanGymError extends Error {
  override name = 'PacmanGymError';
}

/** A short, printable form of a value that came from outside. */
export function show(value: unknown): string {
  let text: string;
  try {
    text = typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
  } catch {
    text = 'an object that is not plain data';
  }
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** The sentence that follows a wrong name: the nearest valid one, then all of them. */
export function suggest(given: unknown, choices: readonly string[]): string {
  if (choices.length === 0) return 'There are none to choose from here.';
  const list = `Choose from: ${choices.join(', ')}.`;
  return typeof given === 'string'
    ? `Did you mean "${closest(given.slice(0, 100), choices)}"? ${list}`
    : list;
}

export function unknownName(kind: string, given: unknown, choices: readonly string[]): PacmanGymError {
  return new PacmanGymError(`Unknown ${kind} ${show(given)}. ${suggest(given, choices)}`);
}
