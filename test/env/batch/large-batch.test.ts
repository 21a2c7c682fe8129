// The built package steps large batches by a compiled loop, which the tests of the source never reach.
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { drawings } from '../random-games.js';

/** Prints, for each case on stdin, whether it was compiled and the first step at which it differs from single envs. */
const SCRIPT = `
  import { readFileSync } from 'node:fs';
  import { isDeepStrictEqual } from 'node:util';
  import { createRandom, make, makeVec } from 'pacman-gym';
  const GAMES = 16;
  function compare([id, options]) {
    const batch = makeVec(id, GAMES, options);
    const singles = Array.from({ length: GAMES }, () => make(id, options));
    const random = createRandom(0);
    let steps = singles.map((env, seed) => env.reset({ seed }));
    batch.reset({ seed: 0 });
    for (let turn = 0; turn < 120; turn++) {
      const actions = singles.map(() => Math.floor(random() * 5));
      steps = singles.map((env, slot) => steps[slot].terminated || steps[slot].truncated ? env.reset() : env.step(actions[slot]));
      const { observations, rewards, terminated, truncated, actionMasks, infos } = batch.step(actions);
      const isSame = steps.every(({ observation, info, ...step }, slot) =>
        isDeepStrictEqual(
          [observations.subarray(slot * observation.length, (slot + 1) * observation.length), actionMasks.subarray(5 * slot, 5 * slot + 5),
            [rewards, terminated, truncated, ...Object.keys(info).map((key) => infos[key])].map((array) => array[slot])],
          [observation, singles[slot].actionMask(), [step.reward, step.terminated, step.truncated, ...Object.values(info)].map((value) => Number(value ?? 0))],
        ));
      if (!isSame) return { isCompiled: batch.isCompiled, differsAt: turn };
    }
    return { isCompiled: batch.isCompiled, differsAt: null };
  }
  console.log(JSON.stringify(JSON.parse(readFileSync(0, 'utf8')).map(compare)));`;

test('a compiled batch equals single envs, on built-in and random mazes with random options', () => {
  const options = fc.record(
    {
      observation: fc.constantFrom('features', 'vector'),
      stickyActions: fc.constantFrom(0, 0.25),
      frameSkip: fc.constantFrom(1, 3),
      terminalOnLifeLoss: fc.boolean(),
      rewards: fc.constantFrom('score', { step: -0.01 }),
      maxSteps: fc.constantFrom(25, 1000),
      rules: fc.record({
        levels: fc.nat(2),
        startLevel: fc.constantFrom(1, 5, 21),
        ghostSpeed: fc.constantFrom(1, 0.7, 2.3),
      }),
    },
    { noNullPrototype: true },
  );
  const count = 24 * Number(process.env.MORE ?? 1);
  const cases = [
    ...fc.sample(fc.tuple(fc.constantFrom('PacMan-Classic-v0', 'PacMan-Small-v0'), options), {
      seed: 0,
      numRuns: 6,
    }),
    ...fc
      .sample(fc.tuple(drawings, options), { seed: 0, numRuns: count })
      .map(([text, rest]) => ['PacMan-Classic-v0', { maze: { text }, ...rest }]),
  ];
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', SCRIPT], {
    input: JSON.stringify(cases),
    encoding: 'utf8',
  });
  const results = JSON.parse(printed).map((result, index) => ({ ...result, case: cases[index] }));
  expect(results.filter(({ isCompiled, differsAt }) => !isCompiled || differsAt !== null)).toEqual([]);
});
