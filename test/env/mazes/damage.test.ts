import fc from 'fast-check';
import { Cell } from '../../../env/engine/maze.js';
import { PacmanGymError } from '../../../env/core/errors.js';
import { MAZE_FORMATS, type MazeFormat, parseMaze } from '../../../env/mazes/parse.js';
import { CELLS_BOARD, KATA_STATE, SAMPLES } from './samples.js';

const RUNS = { seed: 1980, numRuns: 1000 };

/** Reads a source, and checks that the result is a maze that can be played or a short refusal. */
function read(source: string | Uint8Array, format?: MazeFormat): 'maze' | 'refusal' {
  let maze;
  try {
    maze = parseMaze(source, format);
  } catch (error) {
    if (!(error instanceof PacmanGymError) || !/^.{20,500}$/s.test(error.message)) throw error;
    return 'refusal';
  }
  const { width, height, cells } = maze;
  const isOpen = ([x, y]: readonly number[]) =>
    x >= 0 && x < width && y >= 0 && y < height && cells[y * width + x] !== Cell.Wall;
  const places = [maze.pacman, ...maze.ghosts].map(({ at }) => at);
  expect([cells.length, maze.dots + maze.powerPellets > 0, places.every(isOpen)]).toEqual([
    width * height,
    true,
    true,
  ]);
  return 'maze';
}

const insertion = fc.oneof(
  fc.string({ unit: fc.constantFrom(...'%#X.oOPG@CM-19 \t\r\n{}[],:"\0\uFEFF'), maxLength: 4 }),
  fc.string({ unit: 'binary', maxLength: 3 }),
  fc.constantFrom('\nroute: 1,1 ', 'null', '1e9', '\n\n'),
);
const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 2, 30), insertion), {
  minLength: 1,
  maxLength: 3,
});

test.each(MAZE_FORMATS)('edited %s text gives a maze or a clear error', (format) => {
  const results = new Set<string>();
  fc.assert(
    fc.property(edits, fc.boolean(), (changes, isNamed) => {
      const damaged = changes.reduce((text, [place, removed, inserted]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + inserted + text.slice(at + removed);
      }, SAMPLES[format]);
      results.add(read(damaged, isNamed ? format : undefined));
    }),
    RUNS,
  );
  expect([...results].sort()).toEqual(['maze', 'refusal']);
});

test.each([KATA_STATE, CELLS_BOARD])(
  'JSON with any value in any place gives a maze or a clear error (%#)',
  (clean) => {
    const replace = (data: unknown, [step, ...rest]: number[], value: unknown): unknown => {
      if (step === undefined || typeof data !== 'object' || data === null) return value;
      const entries = Object.entries(data);
      const [key, inner] = entries[step % entries.length];
      return Object.assign(Array.isArray(data) ? [...data] : { ...data }, {
        [key]: replace(inner, rest, value),
      });
    };
    const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.integer({ min: -2, max: 5 }));
    fc.assert(
      fc.property(fc.array(fc.nat(), { maxLength: 4 }), values, (path, value) => {
        read(JSON.stringify(replace(clean, path, value)));
      }),
      RUNS,
    );
  },
);

test('any bytes give a maze or a clear error', () => {
  const format = fc.constantFrom(undefined, ...MAZE_FORMATS);
  fc.assert(
    fc.property(
      fc.uint8Array({ maxLength: 300, size: 'max' }),
      format,
      (bytes, named) => void read(bytes, named),
    ),
    RUNS,
  );
});

test.each([' ', '\r', '%', 'P', '%\n', 'P1\n%%%\n', 'route:', '{"a":', 'é'])(
  'a long run of %j is refused, with no hang',
  (piece) => {
    expect(read(`%%%\n${piece.repeat(200_000)}x`)).toBe('refusal');
  },
);
