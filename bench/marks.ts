/** Prints a figure beside its mark. A miss makes the process fail. */
export function report(what: string, measured: number, bound: 'at least' | 'at most', mark: number): void {
  const isMet = bound === 'at least' ? measured >= mark : measured <= mark;
  console.log(
    `${isMet ? 'ok    ' : 'MISSED'} ${what}: ${Number(measured.toPrecision(5))} (${bound} ${mark})`,
  );
  if (!isMet) process.exitCode = 1;
}
