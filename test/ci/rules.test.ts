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
  .filter(([file, ...rest]) => file !== 'huge.lay' && !rest.at(-1).startsWith('refuse'))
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

  test('the 600x500 maze loads and steps with features in under 500 MB', () => {
    const script = `
      import { readFileSync } from 'node:fs';
      import { createRandom, make } from 'pacman-gym';
      const env = make('${idOf(name)}', { maze: { text: readFileSync('${FOLDER}/huge.lay', 'utf8') } });
      const random = createRandom(0);
      env.reset({ seed: 0 });
      let dots = 0;
      for (let step = 0; step < 1000; step++) {
        const { info, terminated, truncated } = env.step(1 + Math.floor(random() * 4));
        dots += info.dotsEaten;
        if (terminated || truncated) env.reset();
      }
      console.log(JSON.stringify({ dots, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
    const { dots, megabytes } = JSON.parse(
      execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }),
    );
    expect(dots).toBeGreaterThan(0);
    expect(megabytes).toBeLessThan(500);
  });
});
