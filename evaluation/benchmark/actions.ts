// An episode's actions as text. Pac-Man mostly keeps going, so one letter stands for 1 to 10 steps of one action.

/** Ten for each action: `A` is one no-op, `J` is ten, and `K` is one step up. */
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwx';
const MAX_REPEATS = 10;

export const ENCODED_ACTIONS = /^[A-Za-x]*$/;

export function encodeActions(actions: readonly number[]): string {
  let text = '';
  for (let step = 0; step < actions.length;) {
    let repeats = 1;
    while (repeats < MAX_REPEATS && actions[step + repeats] === actions[step]) repeats++;
    text += LETTERS[actions[step] * MAX_REPEATS + repeats - 1];
    step += repeats;
  }
  return text;
}

/** Lazily, so that a text far longer than its episode costs nothing. */
export function* decodeActions(text: string): Generator<number, void> {
  for (const letter of text) {
    const code = LETTERS.indexOf(letter);
    for (let repeat = 0; repeat <= code % MAX_REPEATS; repeat++) yield Math.floor(code / MAX_REPEATS);
  }
}
