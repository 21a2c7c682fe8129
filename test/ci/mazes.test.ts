import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMaze } from '../../env/mazes/parse.js';
import { UNTIDY_FORMS } from '../env/mazes/samples.js';

/** Other people's mazes, which are not ours to commit. */
const FOLDER = '../shared/mazes';

const rows = readFileSync(join(FOLDER, 'expected.tsv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [file, width, height, dots, powerPellets, ghosts, expected] = line.split('\t');
    const counts = {
      width: +width,
      height: +height,
      dots: +dots,
      powerPellets: +powerPellets,
      ghosts: +ghosts,
    };
    return { file, counts, expected };
  });
const loading = rows.filter(({ expected }) => !expected.startsWith('refuse'));
const bytesOf = (file: string) => readFileSync(join(FOLDER, file));

/** "warn: unknown mark O read as floor; say where" as a pattern for our message. */
function patternOf(expected: string): RegExp {
  const [words, where] = expected.replace(/^\w+: /, '').split('; ');
  return new RegExp(words.replaceAll(' ', '"? "?') + (where ? '.* line \\d+, column \\d+' : ''), 'i');
}

test('every file has a row', () => {
  const files = readdirSync(FOLDER).filter((file) => file !== 'expected.tsv');
  expect(rows.map(({ file }) => file).sort()).toEqual(files.sort());
});

test.each(loading)('$file: $expected', ({ file, counts, expected }) => {
  const { width, height, dots, powerPellets, ghosts, warnings } = parseMaze(bytesOf(file));
  expect({ width, height, dots, powerPellets, ghosts: ghosts.length }).toEqual(counts);
  expect(warnings).toEqual(expected.startsWith('warn') ? [expect.stringMatching(patternOf(expected))] : []);
});

test.each(rows.filter((row) => !loading.includes(row)))('$file: $expected', ({ file, expected }) => {
  expect(() => parseMaze(bytesOf(file))).toThrow(patternOf(expected));
});

test.each(loading.filter(({ file }) => file !== 'huge.lay'))(
  '$file is the same maze when untidy',
  ({ file }) => {
    const text = bytesOf(file).toString();
    // A warning gives a line and a column, which a title or indentation moves.
    const read = (source: string | Uint8Array) => ({ ...parseMaze(source), warnings: [] });
    for (const untidy of Object.values(UNTIDY_FORMS)) expect(read(untidy(text))).toEqual(read(text));
  },
);

test.each(['Classic', 'Berkeley'])(
  'the 600x500 maze steps with features in under 500 MB under %s rules',
  (name) => {
    const script = `
    import { readFileSync } from 'node:fs';
    import { make } from 'pacman-gym';
    const text = readFileSync('${FOLDER}/huge.lay', 'utf8');
    const env = make('PacMan-${name}-v0', { maze: { text }, observation: 'features' });
    env.reset({ seed: 0 });
    let steps = 0;
    while (steps < 200 && !env.step(1 + (steps % 4)).terminated) steps++;
    console.log(JSON.stringify({ steps, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
    const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      encoding: 'utf8',
    });
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).steps).toBe(200);
    expect(JSON.parse(stdout).megabytes).toBeLessThan(500);
  },
);
