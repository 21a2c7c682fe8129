import { execFileSync } from 'node:child_process';

// Random play clears no games at all.
test.each(['train-ppo', 'own-model'])('the %s example learns', (name) => {
  const output = execFileSync(process.execPath, [`dist/examples/${name}.js`], { encoding: 'utf8' });
  expect(Number(/It clears (\d+)% of games/.exec(output)![1])).toBeGreaterThan(30);
});
