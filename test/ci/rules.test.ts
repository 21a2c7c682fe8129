// Other people's mazes, which are not ours to commit, under every rule set.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { RULE_SETS, asText, idOf, randomActions, rollout, start } from '../env/helpers.js';

const FOLDER = '../shared/mazes';
const files = readFileSync(`${FOLDER}/expected.tsv`, 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split('\t'))
  .filter(([file, , , , , , expected]) => file !== 'huge.lay' && !expected.startsWith('refuse'))
  .map(([file]) => file);

describe.each(RULE_SETS)('under %s rules', (name) => {
  test.each(files)('%s plays, and a snapshot of it is exact', (file) => {
    const env = start(name, readFileSync(`${FOLDER}/${file}`, 'utf8'));
    const saved = env.snapshot();
    const steps = rollout(env, randomActions(file, 100));
    const { map, pacman } = env.state();
    expect(map[2][pacman[1]][pacman[0]]).toBeGreaterThan(0);
    env.restore(saved);
    expect(asText(rollout(env, randomActions(file, 100)))).toBe(asText(steps));
  });

  // As drawn, it has one dot and no ghosts.
  test.each([
    ['as drawn', false],
    ['full of dots and ghosts', true],
  ])('the 600x500 maze, %s, steps with features in under 500 MB', (_, isFull) => {
    const script = `
      import { readFileSync } from 'node:fs';
      import { createRandom, make } from 'pacman-gym';
      const drawn = readFileSync('${FOLDER}/huge.lay', 'utf8');
      const text = ${isFull} ? drawn.replace(/ /g, (_, at) => (at % 50021 === 0 ? 'G' : at % 997 === 0 ? 'o' : '.')) : drawn;
      const env = make('${idOf(name)}', { maze: { text } });
      const random = createRandom(0);
      env.reset({ seed: 0 });
      const seen = new Set();
      for (let step = 0; step < 200; step++) {
        const { observation, terminated, truncated } = env.step(1 + Math.floor(random() * 4));
        seen.add(String(observation));
        if (terminated || truncated) env.reset();
      }
      console.log(JSON.stringify({ views: seen.size, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
    const { views, megabytes } = JSON.parse(
      execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }),
    );
    expect(views).toBeGreaterThan(5);
    expect(megabytes).toBeLessThan(500);
  });
});
