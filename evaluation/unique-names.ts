/** Renames those of `names` that occur more than once: by default, after their places. Only rivals need differ. */
export function uniqueNames(
  names: readonly string[],
  rename = (name: string, index: number): string => `${name} (${index + 1})`,
  areRivals: (one: number, other: number) => boolean = () => true,
): string[] {
  const isShared = (index: number): boolean =>
    names.some((name, other) => other !== index && name === names[index] && areRivals(index, other));
  return names.map((name, index) => (isShared(index) ? rename(name, index) : name));
}
