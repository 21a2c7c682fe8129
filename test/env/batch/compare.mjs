// Plays one batch compiled and the same games one by one in JavaScript, from the build, and prints what differed.
// A second batch runs the checked program, which throws at a bad index, an overflow or a stale copy.
import { createRandom, INFO_KEYS, makeVec, registerGhostMind } from '../../../dist/env/index.js';
import { withChecks } from './checked.mjs';

registerGhostMind('first', ({ choices }) => choices[0]);
const { id, options, steps, state } = JSON.parse(process.argv[2]);
const GAMES = 16;
const CHECKED_STEPS = steps / 4;
const batch = makeVec(id, GAMES, options);
const checked = withChecks(() => makeVec(id, GAMES, options));
const singles = Array.from({ length: GAMES }, () => makeVec(id, 1, options));
// It plays the same games, and steers half of them well enough to reach the later levels.
const guide = makeVec(id, GAMES, { ...options, observation: 'features', frameStack: 1 });
const names = guide.observationSpace.names;
const weights = { open: 30, bestForDot: 1, free: 3, escape: 3, danger: -9, prey: 3, fruit: 2 };
const random = createRandom('compare');

function choose(features, game) {
  const scores = ['up', 'right', 'left', 'down'].map((way) =>
    Object.entries(weights).reduce(
      (sum, [name, weight]) => sum + weight * features[game * names.length + names.indexOf(`${way}.${name}`)],
      random() * (game % 2 ? 1 : 60),
    ),
  );
  return random() < 0.02 ? 0 : 1 + scores.indexOf(Math.max(...scores));
}

function arraysOf(step) {
  const { infos, finalInfos, ...arrays } = step;
  const named = (prefix, table) => INFO_KEYS.map((key) => [prefix + key, table?.[key]]);
  return [...Object.entries(arrays), ...named('', infos), ...named('final ', finalInfos)].filter(
    ([, array]) => array,
  );
}

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const totals = Object.fromEntries(INFO_KEYS.map((key) => [key, 0]));
const differences = [];

function compare(when, whole, parts) {
  const partArrays = parts.map(arraysOf);
  arraysOf(whole).forEach(([name, array], index) => {
    const expected = Buffer.concat(partArrays.map((arrays) => bytesOf(arrays[index][1])));
    if (!bytesOf(array).equals(expected)) differences.push(`${name} at ${when}`);
  });
  singles.forEach((single, game) => {
    if (!bytesOf(single.game(0).state).equals(bytesOf(batch.game(game).state)))
      differences.push(`state at ${when}`);
  });
  for (const key of INFO_KEYS) for (const value of whole.infos[key]) totals[key] += value;
}

checked.reset({ seed: 7, state });
let seen = guide.reset({ seed: 7, state });
compare(
  'reset',
  batch.reset({ seed: 7, state }),
  singles.map((single, game) => single.reset({ seed: 7 + game, state })),
);
for (let step = 0; step < steps && differences.length === 0; step++) {
  const actions = singles.map((_, game) => choose(seen.observations, game));
  seen = guide.step(actions);
  if (step < CHECKED_STEPS) checked.step(actions);
  compare(
    step,
    batch.step(actions),
    singles.map((single, game) => single.step([actions[game]])),
  );
  if (step === steps >> 1) {
    const saved = batch.snapshot(1);
    guide.restore(saved, { index: 0 });
    singles[0].restore(saved);
    batch.restore(saved, { index: 0 });
    checked.restore(saved, { index: 0 });
  }
}
console.log(
  JSON.stringify({
    isCompiled: batch.isCompiled,
    singleIsCompiled: singles[0].isCompiled,
    differences,
    totals,
  }),
);
