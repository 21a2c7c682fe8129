// The README's chart: steps a second as bars on a linear scale.

export interface Spread {
  readonly median: number;
  readonly min: number;
  readonly max: number;
}

/** Steps a second, by the name of the work. */
export type Figures = Record<string, Spread>;

const BARS = [
  { name: 'vector', label: 'pacman-gym in Node, vector', isOurs: true },
  { name: 'python-vector', label: 'pacman-gym from Python, vector', isOurs: true },
  { name: 'features', label: 'pacman-gym in Node, features', isOurs: true },
  { name: 'pufferlib', label: 'PufferLib (C)', isOurs: false },
  { name: 'jumanji', label: 'Jumanji (JAX)', isOurs: false },
  { name: 'ale-vector', label: 'ALE (emulated console)', isOurs: false },
];

const [WIDTH, LABEL_WIDTH, BAR_WIDTH, TOP, ROW] = [720, 240, 400, 44, 30];

export function chartOf(figures: Figures, machine: string): string {
  const bars = BARS.filter(({ name }) => name in figures)
    .map((bar) => ({ ...bar, rate: figures[bar.name].median }))
    .sort((a, b) => b.rate - a.rate);
  const rows = bars.map(({ label, rate, isOurs }, index) => {
    const y = TOP + index * ROW;
    const length = Math.max(1, Math.round((BAR_WIDTH * rate) / bars[0].rate));
    const value = rate.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 2 });
    return `<text x="${LABEL_WIDTH - 10}" y="${y + 15}" text-anchor="end">${label}</text>
<rect x="${LABEL_WIDTH}" y="${y}" width="${length}" height="20" rx="2" fill="${isOurs ? '#f2b705' : '#8a94a6'}"/>
<text x="${LABEL_WIDTH + length + 8}" y="${y + 15}">${value}</text>`;
  });
  const height = TOP + bars.length * ROW + 28;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="13" fill="#1c2330">
<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>
<text x="16" y="26" font-size="15" font-weight="bold">Environment steps a second, in batches</text>
${rows.join('\n')}
<text x="16" y="${height - 12}" font-size="11" fill="#5b6575">${machine.replace(/[<&]/g, ' ')}</text>
</svg>
`;
}
