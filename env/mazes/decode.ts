import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { PacmanGymError } from '../core/errors.js';

/** Room for the largest map as JSON with a number a line. */
const MAX_LINES = 2_000_000;

/** A file's text: UTF-8, unless a byte-order mark says that it is UTF-16. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes as Uint8Array<ArrayBuffer>);

/** Such text has wall marks in it too, so reading on would give a wrong maze or a misleading error. */
export function checkPlainText(text: string): void {
  if (['{\\rtf', 'PK\x03\x04', '%PDF-'].some((signature) => text.startsWith(signature))) {
    throw new PacmanGymError('The maze is a formatted document or an archive. Save it as plain text.');
  }
  if (/[%#X]\0[%#X]\0|\{\0["\s]\0/.test(text)) {
    throw new PacmanGymError('The maze is UTF-16 that was read as UTF-8. Save the file as UTF-8.');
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
