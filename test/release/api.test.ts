// Holds the public surface to the listings in api/. docs/compatibility.md says how to update them.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const PYTHON = process.env.PYTHON ?? (process.platform === 'win32' ? 'python' : 'python3');

const LISTERS = {
  typescript: [process.execPath, 'test/release/list/typescript.mjs'],
  python: [PYTHON, 'test/release/list/python.py'],
  commands: [process.execPath, 'test/release/list/commands.mjs'],
  envs: [process.execPath, 'test/release/list/envs.mjs'],
};

const listing = (name: string) => readFileSync(`test/release/api/${name}.txt`, 'utf8');

test.each(Object.entries(LISTERS))('api/%s.txt lists what is public', (name, [program, script]) => {
  const now = execFileSync(program, [script], { encoding: 'utf8' }).replaceAll('\r\n', '\n');
  if (process.env.RECORD) writeFileSync(`test/release/api/${name}.txt`, now);
  expect(now).toBe(listing(name));
});

describe('the docs name', () => {
  const pages = readdirSync('docs').filter((file) => file.endsWith('.md'));
  const docs = pages.map((file) => readFileSync(`docs/${file}`, 'utf8')).join('\n');
  const missing = (names: string[]) => {
    expect(names.length).toBeGreaterThan(20);
    return names.filter((name) => !new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(docs));
  };

  test('every exported function, class and constant', () => {
    expect(missing(listing('typescript').match(/(?<=^ {2}value )\w+/gm) ?? [])).toEqual([]);
  });

  test("every command's own flags", () => {
    const [ownFlags] = listing('commands').split('Game options');
    expect(missing(ownFlags.match(/(?<=^ {2})--[\w-]+/gm) ?? [])).toEqual([]);
  });
});
