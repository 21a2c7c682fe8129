import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

const run = (name: string, ...args: string[]) =>
  execFileSync(process.execPath, [`dist/examples/${name}.js`, ...args], { encoding: 'utf8' });

const numbersAfter = (word: string, text: string) =>
  [...text.matchAll(new RegExp(`${word} (-?[\\d.]*\\d)`, 'g'))].map(([, digits]) => Number(digits));

test("own-agent's agent beats random", () => {
  const [careful, random] = numbersAfter('scores', run('own-agent'));
  expect(careful).toBeGreaterThan(1.5 * random);
});

test("own-memory's agent finds every dot, and random does not", () => {
  expect(numbersAfter('clears', run('own-memory'))).toEqual([100, 0]);
});

test('compare-agents finds a clear difference, and writes a report', () => {
  const printed = run('compare-agents', path());
  expect(numbersAfter('scores', printed)[0]).toBeGreaterThan(numbersAfter('take', printed)[0]);
  expect(readFileSync(path('report.html'), 'utf8')).toContain('<h2>expectimax</h2>');
});

test('solve-tiny shows tabular Q closing in on perfect play', () => {
  const [perfect, early, late] = numbersAfter('worth', run('solve-tiny'));
  expect(early).toBeLessThan(late);
  expect(late).toBeLessThanOrEqual(perfect);
  expect(late).toBeGreaterThan(0.8 * perfect);
});
