import { PacmanGymError } from '../core/errors.js';

/** Room for the largest map as JSON with a number a line. */
const MAX_LINES = 2_000_000;

/** Text from a file as an editor may have saved it: UTF-8 or UTF-16, with or without a byte-order mark. */
export function decodeText(source: string | Uint8Array): string {
  const text = typeof source === 'string' ? source : new TextDecoder(encodingOf(source)).decode(source);
  return text.replace(/^\uFEFF+/, '');
}

/** Our files begin with ASCII, so UTF-16 with no byte-order mark shows itself by a zero in its first pair of bytes. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return 'utf-8';
}

/** Such text has wall marks in it too, so reading on would give a wrong maze or a misleading error. */
export function checkPlainText(text: string): void {
  if (['{\\rtf', 'PK\x03\x04', '%PDF-'].some((signature) => text.startsWith(signature))) {
    throw new PacmanGymError('The maze is a formatted document or an archive. Save it as plain text.');
  }
  if (/[%#X]\0[%#X]\0|\{\0["\s]\0/.test(text)) {
    throw new PacmanGymError(
      "The maze is UTF-16 that was read as UTF-8. Save the file as UTF-8, or read it as 'utf16le'.",
    );
  }
}

/** Any line ending counts once, the `\r\r\n` of a file converted twice included. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r{0,2}\n|\r/, MAX_LINES + 1);
  if (lines.length > MAX_LINES) {
    throw new PacmanGymError(
      `The maze's text is past the size limit of ${MAX_LINES} lines. Is it the right file?`,
    );
  }
  return lines;
}
