import { distance } from 'fastest-levenshtein';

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

const wordsOf = (name: string): string[] => name.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
const sortedLetters = (text: string): string => [...text].sort().join('');

/** Whether one name is the other with a slip of typing, or with words left out. Case and separators do not count. */
function isNear(given: string, choice: string): boolean {
  const [ours, theirs] = [given, choice].map((name) => wordsOf(name).map((word) => word.toLowerCase()));
  // Only the words that differ are compared, or every id would be near every other.
  const first = ours.filter((word) => !theirs.includes(word)).join('');
  const second = theirs.filter((word) => !ours.includes(word)).join('');
  const sharesWord = ours.some((word) => theirs.includes(word));
  if (first === '' || second === '') return sharesWord;
  const allowedEdits = Math.min(2, Math.max(Number(sharesWord), 0.4 * Math.max(first.length, second.length)));
  return distance(first, second) <= allowedEdits || sortedLetters(first) === sortedLetters(second);
}

/** The choice that a wrong name was probably meant to be, if any is. */
export function nearest(given: unknown, choices: readonly string[]): string | undefined {
  if (typeof given !== 'string' || given.length > 100 || choices.includes(given)) return undefined;
  const edits = (choice: string): number => distance(given.toLowerCase(), choice.toLowerCase());
  return choices.filter((choice) => isNear(given, choice)).sort((a, b) => edits(a) - edits(b))[0];
}

/** The sentence that follows a wrong name: a valid one that is near it, then all of them. */
export function suggest(given: unknown, choices: readonly string[]): string {
  if (choices.length === 0) return 'There are none to choose from here.';
  const meant = nearest(given, choices);
  return `${meant === undefined ? '' : `Did you mean "${meant}"? `}Choose from: ${choices.join(', ')}.`;
}

export function unknownName(kind: string, given: unknown, choices: readonly string[]): PacmanGymError {
  return new PacmanGymError(`Unknown ${kind} ${show(given)}. ${suggest(given, choices)}`);
}
