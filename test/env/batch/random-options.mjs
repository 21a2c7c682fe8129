// Plays an id with each of its observations and seeded random options: in JavaScript, compiled, and compiled with
// checks. It prints each case that differed or did not run compiled.
import { createRandom, describeEnv, makeParallelVec } from '../../../dist/env/index.js';
import { withChecks } from './checked.mjs';

const [id] = process.argv.slice(2);
const GAMES = 16;
const STEPS = 60;
const CHECKED_STEPS = 25;
const random = createRandom(id);
const pick = (...choices) => choices[Math.floor(random() * choices.length)];
const { agents, observations, defaults } = describeEnv(id);

const SETTINGS = {
  features: () => ({ extended: pick(false, true) }),
  grid: () => ({ channels: pick('first', 'last') }),
  local: () => ({ channels: pick('first', 'last'), radius: pick(1, 5, 9), lineOfSight: pick(false, true) }),
  pixels: () => ({
    channels: pick('first', 'last'),
    color: pick(false, true),
    width: pick(10, 50),
    height: pick(20, 42),
  }),
};

function drawRules() {
  const valueOf = (name, value) => {
    if (name.endsWith('Speed')) return pick(0.3, 1, 1.7);
    if (name.endsWith('Score')) return pick(name === 'extraLifeScore' ? 90 : -3, 0, 500);
    return name.endsWith('Ticks') ? pick(0, 3, 30) : name === 'levels' ? pick(0, 2) : value;
  };
  return Object.fromEntries(
    Object.entries(defaults.rules)
      .filter(([name]) => name !== 'secondPlayer')
      .map(([name, value]) => [name, pick(value, valueOf(name, value))]),
  );
}

const drawVariant = () => ({
  rules: drawRules(),
  rewards: pick('score', { step: -0.01 }),
  frameSkip: pick(1, 3),
  stickyActions: pick(0, 0.25),
  terminalOnLifeLoss: pick(false, true),
  maxSteps: pick(15, 50),
  ghostMinds: pick(undefined, 'directional', 'inky', 'roamer', 'shy'),
});

function drawOptions(type) {
  const common = {
    observation: { type, ...SETTINGS[type]?.() },
    autoresetMode: pick('next-step', 'same-step'),
  };
  if (type === 'discrete') return { ...common, frameSkip: pick(1, 3), maxSteps: 15 };
  return {
    ...common,
    frameStack: pick(1, 3),
    maze: pick(undefined, undefined, ['small', 'cells-big', 'duel-1', 'kata']),
    players: pick(['pacman'], undefined),
    ...pick(drawVariant(), { variants: [drawVariant(), drawVariant()] }),
  };
}

/** The bytes of every array in some results. */
const bytesIn = (value) =>
  ArrayBuffer.isView(value)
    ? [Buffer.from(value.buffer, value.byteOffset, value.byteLength)]
    : Object.values(value ?? {}).flatMap(bytesIn);

function faultOf(options) {
  const make = () => makeParallelVec(id, GAMES, options);
  const [plain, compiled, checked] = [make(), make(), withChecks(make)];
  plain.runner.batch.loop.stop();
  const differs = (call, step) => {
    if (step < CHECKED_STEPS) call(checked);
    const [ours, theirs] = [compiled, plain].map((games) => bytesIn(call(games)));
    return ours.some((bytes, index) => !bytes.equals(theirs[index]));
  };
  if (differs((games) => games.reset({ seed: 0 }), 0)) return 'at the reset';
  for (let step = 0; step < STEPS; step++) {
    const actions = Object.fromEntries(
      plain.agents.map((agent) => [agent, new Uint8Array(GAMES).map(() => 5 * random())]),
    );
    if (differs((games) => games.step(actions), step)) return `at step ${step}`;
    if (step === 10 && differs((games) => games.restore(plain.snapshot(1), { index: 0 }), step))
      return 'at the restore';
  }
  if (differs((games) => games.snapshot(), STEPS)) return 'in the last state';
  return compiled.isCompiled ? compiled.runner.batch.loop.refusals[0] : 'not compiled';
}

const drawn = observations.map(drawOptions);
if (agents.length > 1) drawn.push({ ...drawOptions('vector'), players: undefined, ghostObservation: 'team' });
const cases = drawn.map((options) => ({ options, fault: faultOf(options) }));
console.log(JSON.stringify({ cases: cases.length, faults: cases.filter(({ fault }) => fault) }));
