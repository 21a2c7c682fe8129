/** Text from a file as an editor may have saved it: UTF-8 or UTF-16, with or without a byte-order mark. */
export function decodeText(source: string | Uint8Array): string {
  const text = typeof source === 'string' ? source : new TextDecoder(encodingOf(source)).decode(source);
  return text.replace(/^\uFEFF+/, '').normalize();
}

/** Maze marks are ASCII, so UTF-16 with no byte-order mark shows itself by a zero in its first pair of bytes. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return 'utf-8';
}

/** Any line ending counts once, the `\r\r\n` of a file converted twice included. */
export function splitLines(text: string): string[] {
  return text.split(/\r{0,2}\n|\r/);
}
