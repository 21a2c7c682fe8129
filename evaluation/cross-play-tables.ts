import type { CrossPlay, Matchup } from './cross-play.js';
import { hundredths, percent, signed, type Table, within } from './tables.js';

export const CROSS_PLAY_CELLS = {
  'lives lost': ({ catches }) => within(hundredths, catches.value, catches.ci95),
  cleared: ({ clearRate }) => within(percent, clearRate.value, clearRate.ci95, '%'),
  flawless: ({ flawlessRate }) => within(percent, flawlessRate.value, flawlessRate.ci95, '%'),
} satisfies Record<string, (matchup: Matchup) => string>;

export const UNPAIRED_NOTE =
  'Games against different ghosts are not paired, so these intervals resample each side apart.';

/** A row for each Pac-Man, and a column for each team. Saved results may leave gaps. */
export const crossPlayGrid = ({ pacmen, teams, matchups }: CrossPlay): (Matchup | undefined)[][] =>
  pacmen.map((name) =>
    teams.map((team) => matchups.find(({ pacman, ghosts }) => pacman === name && ghosts === team)),
  );

export function crossPlayTable(crossPlay: CrossPlay, figure: keyof typeof CROSS_PLAY_CELLS): Table {
  return {
    head: [figure, ...crossPlay.teams],
    rows: crossPlayGrid(crossPlay).map((row, index) => [
      crossPlay.pacmen[index],
      ...row.map((matchup) => (matchup ? CROSS_PLAY_CELLS[figure](matchup) : '-')),
    ]),
  };
}

export function extraCatchesTable({ teams, matchups }: CrossPlay): Table {
  return {
    head: ['agent', 'ghosts', `more lives lost than to ${teams[0]}`],
    rows: matchups.flatMap(({ pacman, ghosts, extraCatches }) =>
      extraCatches ? [[pacman, ghosts, signed(hundredths, extraCatches)]] : [],
    ),
  };
}
