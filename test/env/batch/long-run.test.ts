import { execFileSync } from 'node:child_process';

test('memory stays flat over many episodes, each in a new maze', () => {
  const script = `
    import { makeVec } from 'pacman-gym';
    const envs = makeVec('PacMan-Procedural-v0', 16, { maxSteps: 9 });
    const actions = new Uint8Array(16).fill(3);
    envs.reset({ seed: 0 });
    function bytesAfter(steps) {
      for (let step = 0; step < steps; step++) envs.step(actions);
      gc();
      gc();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const warm = bytesAfter(300);
    console.log(bytesAfter(900) - warm);`;
  const growth = execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', script], {
    encoding: 'utf8',
  });
  // Keeping each of those 1,440 boards would take over 30 MB.
  expect(JSON.parse(growth)).toBeLessThan(3e6);
});
