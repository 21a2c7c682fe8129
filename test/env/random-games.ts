// Random mazes and games for property tests.
import fc from 'fast-check';
import { RULE_SETS } from './helpers.js';

const MIXES = ['%%%.....   o', '%.. -oG', '.o ', '%%%%.. GG-', '%%.....oo  G'];

/** Any shape, with or without a border, with doors that lead anywhere and ghosts that may be walled in. */
export const drawings = fc
  .record({
    width: fc.integer({ min: 1, max: 11 }),
    height: fc.integer({ min: 1, max: 9 }),
    mix: fc.constantFrom(...MIXES),
  })
  .filter(({ width, height }) => width * height >= 3)
  .chain(({ width, height, mix }) =>
    fc
      .record({
        marks: fc.array(fc.constantFrom(...mix), { minLength: width * height, maxLength: width * height }),
        places: fc.uniqueArray(fc.nat(width * height - 1), { minLength: 3, maxLength: 3 }),
      })
      .map(({ marks, places }) => {
        const text = marks.map((mark, tile) => 'P.%'[places.indexOf(tile)] ?? mark).join('');
        // A row of blanks would cut the drawing in two.
        return text
          .match(new RegExp(`.{${width}}`, 'g'))
          .map((row) => (row.trim() ? row : `.${row.slice(1)}`))
          .join('\n');
      }),
  );

export const games = fc.record({
  text: drawings,
  seed: fc.nat(),
  actions: fc.array(fc.nat(4), { minLength: 40, maxLength: 40 }),
});

/** Runs a property under each rule set, with a fixed seed. */
export function forAllGames(title: string, numRuns: number, property: (name: string, game) => void) {
  test.each(RULE_SETS)(`${title}, under %s rules`, (name) => {
    fc.assert(
      fc.property(games, (game) => property(name, game)),
      { seed: RULE_SETS.indexOf(name), numRuns: numRuns * Number(process.env.MORE ?? 1) },
    );
  });
}
