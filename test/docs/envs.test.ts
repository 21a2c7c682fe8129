import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { generateFiles } from '../../docs/generate/files.js';
import { parseMaze } from '../../env/index.js';

const FOLDER = 'docs/envs';
const files = generateFiles();

describe('docs/envs is what `npm run docs` writes', () => {
  test('it has no other file', () => {
    expect(readdirSync(FOLDER).filter((name) => !name.startsWith('.') && !files.has(name))).toEqual([]);
  });

  test.each([...files.keys()])('%s', (name) => {
    const [saved, content] = [readFileSync(join(FOLDER, name)), files.get(name)!];
    if (typeof content === 'string') return expect(saved.toString()).toBe(content);
    // Pixels are compared and not files, since zlib's output differs between versions of Node.
    const { width, height, data } = PNG.sync.read(saved);
    const changed = content.data.filter((value, at) => Math.abs(value - data[at + Math.floor(at / 3)]) > 1);
    expect([width, height, changed.length]).toEqual([content.width, content.height, 0]);
  });
});

test('the examples in docs/mazes.md load with no warning', () => {
  const blocks = [...readFileSync('docs/mazes.md', 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)];
  const mazes = blocks
    .filter(([, language]) => /^(json)?$/.test(language))
    .map(([, , text]) => parseMaze(text));
  expect(mazes.map(({ format, warnings }) => [format, ...warnings])).toEqual([['lay'], ['kata'], ['cells']]);
});
