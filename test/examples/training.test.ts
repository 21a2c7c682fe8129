import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { GifReader } from 'omggif';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

function percentCleared(name: string) {
  const output = execFileSync(process.execPath, [resolve(`dist/examples/${name}.js`)], {
    cwd: path(),
    encoding: 'utf8',
  });
  return Number(/It clears (\d+)% of games/.exec(output)![1]);
}

// Random play clears no games at all.
test.each(['train-ppo', 'own-model'])('the %s example learns', (name) => {
  expect(percentCleared(name)).toBeGreaterThan(30);
});

test('the own-learner example learns, and makes a GIF', () => {
  expect(percentCleared('own-learner')).toBeGreaterThan(80);
  expect(new GifReader(readFileSync(path('runs/own-learner/game.gif'))).numFrames()).toBeGreaterThan(100);
});

test('the train-ghosts example counts the catches of both teams', () => {
  const output = execFileSync(process.execPath, ['dist/examples/train-ghosts.js', '1', '4'], {
    encoding: 'utf8',
  });
  expect(output).toMatch(
    /^The built-in ghosts take \d\.\d\d lives.*\nThe learned ghosts take \d\.\d\d lives/,
  );
});
