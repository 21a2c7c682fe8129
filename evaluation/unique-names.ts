/** Renames those of `names` that occur more than once: by default, after their places. */
export function uniqueNames(
  names: readonly string[],
  rename = (name: string, index: number): string => `${name} (${index + 1})`,
): string[] {
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, index) => (isShared(name) ? rename(name, index) : name));
}
