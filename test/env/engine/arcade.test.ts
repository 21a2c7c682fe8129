import { levelOf } from '../../../env/engine/rules/classic-levels.js';
import { describeEnv } from '../../../env/index.js';
import { builtInMaze } from '../../../env/mazes/built-in.js';
import { hasEnded, moveToFood, play, runsOf, start } from '../helpers.js';

const { rules, maze } = describeEnv('PacMan-Arcade-v0').defaults;
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

test('a perfect game is 365,600', () => {
  const { dots, powerPellets, ghosts } = builtInMaze(maze as string);
  const perfectLevel = (level: number) => {
    const { frightTicks, fruitScore } = levelOf(level);
    const allGhosts = frightTicks > 0 ? sum(ghosts.map((_, eaten) => rules.ghostScore * 2 ** eaten)) : 0;
    return dots * rules.dotScore + powerPellets * (rules.powerPelletScore + allGhosts) + 2 * fruitScore;
  };
  // classic.test.ts plays this level, and eats both its fruit.
  expect(perfectLevel(1)).toBe(14_800);
  expect(sum(Array.from({ length: rules.levels }, (_, k) => perfectLevel(rules.startLevel + k)))).toBe(
    365_600,
  );
});

test('clearing level 20 wins, and the rewards are the points', () => {
  const env = start('Arcade', '%P.o%');
  const steps = [];
  while (steps.length === 0 || !hasEnded(steps.at(-1))) steps.push(play(env, moveToFood(env.state())));
  expect(runsOf(steps.map(({ info }) => info.level)).map(([level]) => level)).toEqual(
    Array.from({ length: 20 }, (_, k) => k + 1),
  );
  expect(env.state().details.outcome).toBe('won');
  expect(sum(steps.map(({ reward }) => reward))).toBe(20 * 60);
});
