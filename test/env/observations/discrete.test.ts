import { allocatePlain } from '../../../env/core/buffers.js';
import { forEachOutcome } from '../../../env/engine/outcomes.js';
import { Setup } from '../../../env/config/setup.js';
import { PACMAN } from '../../../env/observations/encoder.js';
import { cloneGame } from '../../../env/engine/game.js';
import { Field } from '../../../env/engine/state.js';
import { change, hasEnded, idOf, randomActions, refusal, start } from '../helpers.js';

const LOOP = '%%%%%%\n%P. o%\n% %% %\n%   G%\n%%%%%%';
const APART = '%%%%%%%%%\n%G   %P.%\n%%%%%%%%%\nroute: 4,1';

test.each([
  ['Patrol', APART, { rules: { laps: 2 } }],
  ['Patrol', APART, { difficulty: 'hard', maxSteps: 1000 }],
  ['Patrol', LOOP, { rules: { laps: 1, lives: 2 }, ghostMinds: 'pinky' }],
  ['Berkeley', LOOP, { rules: { frightTicks: 3, levels: 3 } }],
  ['Berkeley', LOOP, { ghostMinds: 'pinky' }],
  ['Kata', LOOP, { rules: { levels: 2 } }],
  ['Lonely', LOOP, { rules: { levels: 2, ticksPerTile: 2 } }],
  ['Cells', LOOP, { rules: { levels: 2 } }],
])('one number has one future under %s rules: %#', (name, text, given) => {
  const options = { ...given, observation: 'discrete', maze: { text } };
  const env = start(name, null, options);
  const out = new Int32Array(1);
  const encoder = new Setup(idOf(name), options).planObservation(PACMAN).createEncoder(out, 1, allocatePlain);
  const futures = new Map();
  for (const action of randomActions(name, 3000).map((each) => (text === APART ? 0 : each))) {
    const game = cloneGame(env.game());
    const numberNow = () => (encoder.drawActors(game, 0), out[0]);
    const key = `${numberNow()} ${action}`;
    const future = [];
    forEachOutcome(game, action, (odds) =>
      future.push([odds, game.state[Field.Outcome] ? 'over' : numberNow()]),
    );
    expect(String(future)).toBe(futures.get(key) ?? String(future));
    futures.set(key, String(future));
    if (hasEnded(env.step(action))) env.reset();
  }
});

test('the last action counts where it may stick, above the digits that there are without it', () => {
  const [plain, sticky] = [0, 1e-9].map((stickyActions) =>
    start('Cells', LOOP, { observation: 'discrete', stickyActions }),
  );
  const { n } = plain.observationSpace;
  expect(sticky.observationSpace.n).toBe(5 * n);
  expect(sticky.step(4).observation).toBe(4 * n + plain.step(4).observation);
});

test.each([{ lives: 2 }, { state: 'super', superTime: 41 }])(
  'a start with %j has no number, and is refused',
  (fields) => {
    const env = start('Berkeley', LOOP, { observation: 'discrete' });
    expect(refusal(() => change(env, fields))).toMatch(/more lives or fright/);
  },
);
