import { execFileSync } from 'node:child_process';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

/** The numbers that `pattern` captures in an example's output. */
function figuresOf(pattern: RegExp, name: string, ...args: string[]) {
  const printed = execFileSync(process.execPath, [`dist/examples/${name}.js`, ...args], { encoding: 'utf8' });
  return pattern.exec(printed).slice(1).map(Number);
}

test('random-play draws the board and scores', () => {
  expect(figuresOf(/█{38}.*Scored (\d+)/s, 'random-play')[0]).toBeGreaterThan(0);
});

test("batch's policy clears most games", () => {
  const [cleared, games] = figuresOf(/Cleared (\d+) of (\d+)/, 'batch');
  expect(games).toBeGreaterThan(100);
  expect(cleared).toBeGreaterThan(games / 2);
});

test("ghost-mind's ghosts catch Pac-Man sooner than random ones", () => {
  const [random, bloodhound] = figuresOf(
    /(\d+) steps against random.* (\d+) steps against bloodhound/s,
    'ghost-mind',
  );
  expect(bloodhound).toBeLessThan(random / 2);
});

test("replay's file gives the score of the game", () => {
  const [played, replayed] = figuresOf(/game scored (\d+).*scored (\d+)/s, 'replay', path('replay.json'));
  expect(played).toBeGreaterThan(100);
  expect(replayed).toBe(played);
});

test("curriculum's games climb from the first stage, to the one where the policy fails", () => {
  const [firstCleared, first, lastCleared, last] = figuresOf(
    /Stage 0: cleared (\d+) of (\d+).*Stage 4: cleared (\d+) of (\d+)/s,
    'curriculum',
  );
  expect([firstCleared, first]).toEqual([128, 128]);
  expect(last).toBeGreaterThan(0);
  expect(lastCleared).toBeLessThan(last / 2);
});
