import { Cell } from '../../../env/engine/maze.js';
import { PacmanGymError } from '../../../env/core/errors.js';
import { mazeFromState } from '../../../env/mazes/state-map.js';
import { MAZE_FORMATS, type MazeFormat, parseMaze } from '../../../env/mazes/parse.js';
import { CELLS_BOARD, KATA_STATE, SAMPLES, UNTIDY_FORMS } from './samples.js';

const starts = (text: string) => parseMaze(text).ghosts.map(({ at }) => at.join());
const kata = (changes: object) => JSON.stringify({ ...KATA_STATE, ...changes });
const cells = (changes: object) => JSON.stringify({ ...CELLS_BOARD, ...changes });

describe('each format', () => {
  test.each([
    ['lay', 9, 7, 16, 1, 3, [4, 5], true],
    ['lvl', 9, 7, 12, 1, 4, [4, 5], true],
    ['jumanji', 7, 5, 13, 1, 2, [3, 3], true],
    ['kata', 4, 3, 6, 1, 2, [0, 0], false],
    ['cells', 3, 2, 2, 1, 0, [0, 0], false],
  ] as const)('%s is detected and read', (format, width, height, dots, powerPellets, ghosts, at, wraps) => {
    const maze = parseMaze(SAMPLES[format]);
    expect(maze).toMatchObject({
      format,
      width,
      height,
      dots,
      powerPellets,
      wraps,
      pacman: { at },
      warnings: [],
    });
    expect(maze.ghosts).toHaveLength(ghosts);
    expect(parseMaze(SAMPLES[format], format)).toEqual(maze);
  });

  test('lay has a cell for each mark', () => {
    const { Wall, Floor, Dot, PowerPellet, Door } = Cell;
    expect([...parseMaze('%P .o-G').cells]).toEqual([Wall, Floor, Floor, Dot, PowerPellet, Door, Floor]);
  });

  test('lay orders ghosts by digit, then x, then y from the bottom', () => {
    expect(starts('%%%%%%\n%2G1P%\n%4G3.%\n%%%%%%')).toEqual(['2,2', '2,1', '3,1', '1,1', '3,2', '1,2']);
  });

  test('lay takes # walls where there is no @', () => {
    expect(parseMaze(SAMPLES.lay.replaceAll('%', '#'))).toEqual(parseMaze(SAMPLES.lay));
  });

  test('lay notes give a route, the fruit tile and no-up tiles', () => {
    const maze = parseMaze(`Fruit: 4,5\n${SAMPLES.lay}route: 1,1\nroute:  7, 5\nno-up: 1,5 7,5\n`);
    expect(JSON.stringify([maze.route, maze.landmarks])).toBe(
      '[[[1,1],[7,5]],{"fruit":[4,5],"noUp":[[1,5],[7,5]]}]',
    );
  });

  test('lvl orders ghosts R, P, B, O, and M is not one of them', () => {
    expect(starts(SAMPLES.lvl)).toEqual(['6,1', '5,1', '4,1', '3,1']);
    expect(parseMaze(SAMPLES.lvl).secondPlayer).toEqual([4, 3]);
  });

  test('kata keeps headings, and who each ghost is when some are absent', () => {
    const maze = parseMaze(kata({ moreGhosts: [[1, 2, 'DOWN']] }));
    expect(maze.pacman.heading).toBe('right');
    expect(maze.ghosts).toEqual([
      { at: [3, 2], heading: 'up', role: 0 },
      { at: [0, 2], heading: 'left', role: 2 },
      { at: [1, 2], heading: 'down', role: 4 },
    ]);
  });

  test('kata takes doors and walls between cells', () => {
    const maze = parseMaze(kata({ doors: [[1, 1]], barriers: [{ position: [0, 0], walls: ['down'] }] }));
    expect(maze.cells[5]).toBe(Cell.Door);
    expect([maze.barriers?.[0], maze.barriers?.[4]]).toEqual([0b1000, 0b0001]);
  });

  test('a state with nothing left to eat is refused', () => {
    const state = { pacman: [0, 0, 'up'], map: [2, 1, [[1, 1]]] };
    expect(() => mazeFromState(state)).toThrow('nothing to eat');
  });

  test('a cells wall named from one side blocks both ways', () => {
    expect([...(parseMaze(SAMPLES.cells).barriers ?? [])]).toEqual([0b0011, 0b0100, 0b1000, 0, 0, 0b0001]);
  });
});

describe.each(MAZE_FORMATS)('an untidy %s file gives the clean maze', (format) => {
  test.each(Object.keys(UNTIDY_FORMS))('%s', (form) => {
    expect(parseMaze(UNTIDY_FORMS[form](SAMPLES[format]))).toEqual(parseMaze(SAMPLES[format]));
  });
});

describe.each(['lay', 'lvl', 'jumanji'] as const)('around a %s drawing', (format) => {
  const clean = SAMPLES[format];
  const titles = [
    'Level 1',
    '# Level 1',
    '# 2',
    '1',
    'P1',
    'No. 1',
    'Go',
    '100% MAX',
    '[maze]',
    '{big}',
    '-----',
  ];
  titles.push('by me@example.com', '%%% BIG MAZE %%%', '迷路', 'Maze\n====', '7 x 9');

  test.each(titles)('%j is a title or a caption', (title) => {
    expect(parseMaze(`${title}\n${clean}`)).toEqual(parseMaze(clean));
    expect(parseMaze(`${clean}\n${title}`)).toEqual(parseMaze(clean));
  });

  const eachRow = (change) => clean.trimEnd().split('\n').map(change).join('\n');
  const inCells = (separator, write = (mark) => mark.trim()) =>
    eachRow((row) => Array.from(row, write).join(separator));

  test.each([
    ['a blank between tiles', inCells(' ', String)],
    ['blank lines between rows', clean.replaceAll('\n', '\n\n')],
    ['both, indented under a title', `Mine\n\n  ${inCells(' ', String).replaceAll('\n', '\n\n  ')}`],
    ['commas', `My maze,,,\n,,,\n${inCells(',')}`],
    ['semicolons and quotes', inCells(';', (mark) => `"${mark}"`)],
    ['tabs', inCells('\t')],
    ['the quotes of a list in code', `[\n${eachRow((row) => `    '${row}',`)}\n]`],
  ])('with %s, it is the same maze', (_, text) => {
    expect(parseMaze(text)).toEqual(parseMaze(clean));
  });

  test('a stray wall mark after any full row is dropped', () => {
    const rows = clean.trimEnd().split('\n');
    rows.forEach((row, index) => {
      if (row.length < rows[0].length) return;
      expect(parseMaze(rows.with(index, row + clean[0]).join('\n'))).toEqual(parseMaze(clean));
    });
  });
});

test.each([
  ['a bulge in the border', '%%%%\n%P.%\n%...%\n%..%\n%%%%', 5, 5],
  ['a long wall over short rows', '########\n#@o#\n#oo#\n#oo#\n########', 8, 5],
  ['an open top row', 'P..\n%%%', 3, 2],
  ['a blank row inside', '%%%\n%P%\n\n%.%\n%%%', 3, 5],
  ['a border of tunnels', '% % %\n .P. \n% % %', 5, 3],
  ['a tunnel between two borders', '%%%%%\n P.  \n%%%%%', 5, 3],
])('%s is part of the maze', (_, text, width, height) => {
  expect(parseMaze(text)).toMatchObject({ width, height });
});

test.each([
  ['Title\n  %%%%%\n  %P?.%\n  %%%%%', 'Unknown mark "?" read as floor, at line 3, column 5.'],
  ['%%%%%\n%P🍒.%\n%%%%%', 'Unknown mark "🍒" read as floor, at line 2, column 3.'],
  ['%%%%%\n%PO.%\n%%%%%', 'column 3. Did you mean "o"?'],
  ['%%%%%\n%Pg.%\n%%%%%', 'column 3. Did you mean "G"?'],
  ['%%%%%\n%P\t.%\n%%%%%', 'A tab counts as one tile, so use spaces.'],
  ['%%%%%\n%P..%\n% % \n%%%%%', 'A short row leaves a gap in the border, at line 3, column 4.'],
  ['%%%%%\n%P%.%\n%%%%%', "A dot cannot be reached from Pac-Man's start, at line 2, column 4."],
  ['%%%%%\n%P-.%\n%%%%%', 'A dot cannot be reached'],
  [`%P%${'.'.repeat(9)}%`, 'column 8; and 4 more.'],
  ['# # # #\n\n# P ? #\n\n# . . #\n\n# # # #', 'Unknown mark "?" read as floor, at line 3, column 5.'],
  ['# # # #\n# P. .#\n# # # #', 'blanks between its tiles, but line 2 is out of step'],
  [kata({ blinky: undefined, Blinky: [3, 2, 'up'] }), '"Blinky" is ignored. Did you mean "blinky"?'],
  [cells({ powers: undefined, power: [[2, 0]] }), '"power" is ignored. Did you mean "powers"?'],
  ['#@oMM#', 'second player was read as floor, at line 1, column 5.'],
  ['%P.%\nroute: 0,0', 'The route at line 2 is ignored: 0,0 is a wall.'],
  ['%P.%\nroute: 1,0 9,0', '9,0 is outside the maze'],
  ['%P.%\nfruit: here', 'write tiles as x,y'],
  [kata({ blinky: null, inky: null, map: [3, 1, [[1, 7, 2]]] }), 'read as floor, at [1, 0].'],
  [
    cells({ board: [{ position: [2, 0], walls: ['left', 'down'] }] }),
    "reached from Pac-Man's start, at [2, 0].",
  ],
])('%j loads with the warning %j', (text, warning) => {
  expect(parseMaze(text).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a dot beyond a tunnel can be reached', () => {
  expect(parseMaze('%%%%%\n P%. \n%%%%%').warnings).toEqual([]);
});

test("a short row out of Pac-Man's reach is no gap", () => {
  expect(parseMaze('%%%%\n%P.%\n%.%%%%\n%....%\n%%%%%%').warnings).toEqual([]);
});

test.each<[string, string | Uint8Array, MazeFormat?]>([
  ['UTF-16 that was read as UTF-8', Buffer.from(SAMPLES.lvl, 'utf16le')],
  ['UTF-16 that was read as UTF-8', Buffer.from(SAMPLES.cells, 'utf16le').swap16()],
  ['Save it as plain text', '{\\rtf1\\ansi\n%%%%\\par\n%P.%\\par\n%%%%\\par\n}'],
  ['Save it as plain text', 'PK\x03\x04%P.%'],
  ['UTF-16 that was read as UTF-8', Buffer.from(`\uFEFF${SAMPLES.lay}`, 'utf16le').toString()],
  ['UTF-16 that was read as UTF-8', Buffer.from(SAMPLES.kata, 'utf16le').toString()],
  ['is empty: it has no known wall mark', ' \n'],
  ['no known wall mark', '****\n*P.*\n****'],
  ['The lvl format draws walls with "#"', SAMPLES.lay, 'lvl'],
  ['no Pac-Man. Mark his start with "P"', '%%%\n%.%\n%%%'],
  ['no Pac-Man. Mark his start with "@"', '####\n#Po#\n####', 'lvl'],
  ['two Pac-Men, at line 2, column 2; line 2, column 4', '%%%%%\n%P.P%\n%%%%%'],
  ['nothing to eat', '%%%%\n%PG%\n%%%%'],
  ['1025x1, past the size limit', `%P${'.'.repeat(1023)}`],
  ['5002x1, past the size limit', `%P${'.'.repeat(5000)}`],
  ['2x1025, past the size limit', `%P${'\n%.'.repeat(1024)}`],
  ['size limit of 2000000 lines', `%P.${'\n'.repeat(2_000_000)}`],
  ['size limit of 64 MB', ' '.repeat(2 ** 26 + 1)],
  ['65 ghosts, past the limit of 64', `%P.${'G'.repeat(65)}`],
  ['damaged JSON at line 3, column 11: comma expected', 'Title\n{\n"width":3 "height":2}'],
  ['damaged JSON at line 1', SAMPLES.lay, 'kata'],
  ['damaged JSON', '['.repeat(100_000)],
  ['The JSON is not a maze', '{"name": "mine"}'],
  ['no Pac-Man', kata({ pacman: null })],
  ['"pacman" is in a wall, at [1, 1]', kata({ pacman: [1, 1, 'up'] })],
  ['"blinky" has [4, 0], outside the 4x3 maze', kata({ blinky: [4, 0, 'up'] })],
  ['Did you mean "left"', kata({ pacman: [0, 0, 'lft'] })],
  ...[2, 3, 4].map((rows): [string, string] => [
    '"map" as [width, height, rows]',
    kata({ map: Array(rows).fill([1, 2, 2]) }),
  ]),
  ['"map" as [width, height, rows]', kata({ map: [2, 1, ['P.']] })],
  ['"map" as [width, height, rows]', kata({ map: { width: 2, height: 1 } })],
  ['"map": [width, height, rows]', '[[1, 2], [2, 2]]'],
  ['as [x, y, direction]', kata({ pacman: [0, 0] })],
  ['as [x, y, direction]', kata({ blinky: { x: 0, y: 0 } })],
  ['one of: up, right, left, down', kata({ pacman: [0, 0, 2] })],
  ['as [x, y]', cells({ start: { x: 0, y: 0 } })],
  ['as [x, y]', cells({ dots: [1, 0] })],
  ['[{ "position": [x, y], "walls"', cells({ board: [[0, 1]] })],
  ['row 1 has 1 tiles', kata({ map: [2, 2, [[1, 2], [1]]] })],
  ['no Pac-Man', cells({ start: undefined })],
  ['nothing to eat', cells({ dots: [], powers: [] })],
  ['past the size limit', cells({ width: 1e9 })],
  ['"dots" has [-1, 0]', cells({ dots: [[-1, 0]] })],
  ['Did you mean "lay"', SAMPLES.lay, 'ley' as MazeFormat],
  ['text or the bytes of a file, not 7', 7 as unknown as string],
])('refusal %#: %s', (message, ...given) => {
  expect(() => parseMaze(...given)).toThrow(PacmanGymError);
  expect(() => parseMaze(...given)).toThrow(message);
});

test('the limits themselves are allowed', () => {
  expect(parseMaze(`%P${'G'.repeat(64)}${'.'.repeat(958)}`).ghosts).toHaveLength(64);
  expect(parseMaze(`%P${'\n%.'.repeat(1023)}`).height).toBe(1024);
});
