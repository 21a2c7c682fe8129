import type { MazeFormat } from '../../../env/mazes/parse.js';

export const KATA_STATE = {
  pacman: [0, 0, 'right'],
  blinky: [3, 2, 'up'],
  pinky: null,
  inky: [0, 2, 'left'],
  clyde: null,
  map: [
    4,
    3,
    [
      [1, 2, 2, 3],
      [2, 0, 0, 2],
      [1, 2, 2, 1],
    ],
  ],
  lives: 3,
  state: 'regular',
};

export const CELLS_BOARD = {
  width: 3,
  height: 2,
  board: [
    { position: [0, 0], walls: ['right', 'up'] },
    { position: [2, 1], walls: ['up'] },
  ],
  start: [0, 0],
  dots: [
    [1, 0],
    [1, 1],
  ],
  powers: [[2, 0]],
};

/** A clean file in each format. Each drawing has a tunnel, whose blanks a careless reader would lose. */
export const SAMPLES: Record<MazeFormat, string> = {
  lay: ['%%%%%%%%%', '%o..2..G%', '  .%-%.  ', '%.%%1%%.%', '%.%%%%%.%', '%...P...%', '%%%%%%%%%', ''].join(
    '\n',
  ),
  lvl: ['#########', '#CoOBPRo#', '##o###o##', ' #o M o#', '##o###o##', '  oo@oo  ', '#########', ''].join(
    '\n',
  ),
  jumanji: ['XXXXXXX', 'XS O TX', '  XXX  ', 'XG P GX', 'XXXXXXX', ''].join('\n'),
  kata: `${JSON.stringify(KATA_STATE, null, 1)}\n`,
  cells: `${JSON.stringify(CELLS_BOARD, null, 1)}\n`,
};

const eachLine = (text: string, change: (line: string) => string) => text.split('\n').map(change).join('\n');

/** Ways in which people save a file without meaning to change it. */
export const UNTIDY_FORMS: Record<string, (text: string) => string | Uint8Array> = {
  CRLF: (text) => text.replace(/\r?\n/g, '\r\n'),
  'CR alone': (text) => text.replace(/\r?\n/g, '\r'),
  'CRLF converted twice': (text) => text.replace(/\r?\n/g, '\r\r\n'),
  'a byte-order mark in text': (text) => `\uFEFF${text}`,
  'UTF-8 with a byte-order mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'blank lines around': (text) => `\n  \n${text}\n\t\n\n`,
  'trailing blanks': (text) => text.replace(/\r?\n/g, '  \t\n'),
  'trailing blanks stripped': (text) => text.replace(/ +$/gm, ''),
  'no final newline': (text) => text.replace(/\r?\n$/, ''),
  'indented with blanks': (text) => eachLine(text, (line) => `    ${line}`),
  'indented with a tab': (text) => eachLine(text, (line) => `\t${line}`),
  'a Markdown fence': (text) => `\`\`\`\n${text}\n\`\`\`\n`,
  'a title': (text) => `My Pac-Man maze, No. 1\n${text}`,
  'all at once': (text) =>
    Buffer.from(
      `\uFEFF\nPACMAN\n\n${eachLine(text, (line) => `  ${line}`)}\n`.replace(/\r?\n/g, ' \r\n'),
      'utf16le',
    ),
};
