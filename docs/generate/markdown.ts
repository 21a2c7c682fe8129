const GENERATED_NOTE = '<!-- Written by `npm run docs`. Change docs/generate, not this file. -->';

export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const line = (cells: readonly (string | number)[]): string => `| ${cells.join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

export const code = (value: unknown): string =>
  `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;

export const fenced = (language: string, ...lines: string[]): string =>
  ['```' + language, ...lines, '```'].join('\n');

/** A page from its blocks. A block that is `false` is left out. */
export const page = (...blocks: (string | false)[]): string =>
  `${[GENERATED_NOTE, ...blocks].filter((block) => block !== false).join('\n\n')}\n`;
