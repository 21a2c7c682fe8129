import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const report = JSON.parse(
  execFileSync(process.execPath, ['--liftoff-only', join(__dirname, 'run.mjs')], { encoding: 'utf8' }),
);
const INPUTS = 100;

/** The line whose comment says what a case must report: its own, or else the one above. */
function expectation(program, name) {
  const lines = readFileSync(join(__dirname, 'programs', program), 'utf8').split('\n');
  const own = lines.findIndex((line) => line.startsWith(`export const ${name}:`));
  const index = lines[own].includes(' // ') ? own : own - 1;
  return { place: `program.ts:${index + 1}: `, comment: lines[index].split(' // ')[1] };
}

test('the test programs are valid TypeScript, and all of them ran compiled', () => {
  const refusals = [report.accepted, report.intrinsics, report.random].flatMap((each) => each.refusals);
  expect([report.typeErrors, refusals]).toEqual([[], []]);
});

describe("gives JavaScript's result", () => {
  test.each(Object.entries({ ...report.accepted.outcomes, ...report.intrinsics.outcomes }))(
    '%s',
    (_, outcome) => {
      expect(outcome).toEqual({ agreed: INPUTS });
    },
  );

  test('in random programs, wherever a check does not stop them', () => {
    const outcomes = Object.values<{ agreed; difference; failure }>(report.random.outcomes);
    expect(outcomes.filter(({ difference }) => difference)).toEqual([]);
    for (const { failure } of outcomes)
      expect(failure ?? 'program.ts:1: compiled').toMatch(/^program.ts:\d+: compiled/);
    expect(outcomes.reduce((sum, { agreed }) => sum + agreed, 0)).toBeGreaterThan(
      0.7 * INPUTS * outcomes.length,
    );
  });
});

test.each(Object.entries(report.rejected))('refuses %s, and names the line', (name, message) => {
  const { place, comment } = expectation('rejected.ts', name);
  expect(message).toContain(place);
  expect(message).toContain(comment);
});

test.each(Object.entries<{ checked; shipped }>(report.failing))(
  '%s throws, and names the line',
  (name, messages) => {
    const { place, comment } = expectation('failing.ts', name);
    expect(messages.checked).toContain(place);
    expect(messages.checked).toContain(comment.replace('checked: ', ''));
    if (!comment.startsWith('checked: ')) expect(messages.shipped).toBe(messages.checked);
  },
);

describe('the run time', () => {
  test.each([
    ['ownMethod', '"area"'],
    ['subclass', '"length"'],
    ['fractionInInteger', '"side"'],
    ['wrongArray', '"u8"'],
    ['arrayOutsideHeap', 'must come from allocate'],
  ])('leaves a call to JavaScript for %s', (name, reason) => {
    expect(report.runtime.fallbacks[name]).toEqual({
      isSame: true,
      refusal: expect.stringContaining(reason),
    });
  });

  test('does the same for an argument that is no 32-bit integer', () => {
    expect(report.runtime.fractionArgument).toBe(2 ** 40 + 0.5);
  });

  test('sees a change after refresh, and when checked throws at one without it', () => {
    expect(report.runtime).toMatchObject({ refreshed: 2, stale: expect.stringContaining('Call refresh') });
  });
});
