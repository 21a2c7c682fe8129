import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

test("what is taken from a game outlasts the reuse of its board's memory", () => {
  const printed = execFileSync(process.execPath, [join(__dirname, 'reused-boards.mjs')], {
    encoding: 'utf8',
  });
  const { isCompiled, wasReused, before, after } = JSON.parse(printed);
  expect({ isCompiled, wasReused }).toEqual({ isCompiled: true, wasReused: true });
  expect(after).toEqual(before);
});
