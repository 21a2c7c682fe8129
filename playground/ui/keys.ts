// Keys on any layout. Steering goes by a key's place, and every other binding by its letter.

/** In lower case. Where the layout has no Latin letter, as in Russian or Greek, it is the one that QWERTY has there. */
export function keyOf({ key, code }: KeyboardEvent): string {
  const isForeign = code.startsWith('Key') && !/^[a-z]$/i.test(key);
  return (isForeign ? code.slice(-1) : key).toLowerCase();
}

interface Keyboard {
  getLayoutMap(): Promise<ReadonlyMap<string, string>>;
}

/** What is printed on the keys at these places. Only Chromium tells, so other browsers get QWERTY's letters. */
export async function lettersAt(codes: readonly string[]): Promise<string[]> {
  const { keyboard } = navigator as { keyboard?: Keyboard };
  const layout = await keyboard?.getLayoutMap().catch(() => undefined);
  return codes.map((code) => (layout?.get(code) ?? code.slice(-1)).toUpperCase());
}
