import { make } from '../../../env/index.js';
import { asText, hasEnded, idOf, randomActions } from '../helpers.js';

const DEPTH = 3;

/** Frames joined along the planes' axis, the plain way. */
function stack(frames, { shape, channels }) {
  const run = channels === 'last' ? shape[2] : frames[0].length;
  const out = new frames[0].constructor(DEPTH * frames[0].length);
  frames.forEach((frame, age) =>
    frame.forEach((value, at) => (out[(at - (at % run)) * DEPTH + age * run + (at % run)] = value)),
  );
  return out;
}

test.each([
  ['vector', 1],
  [{ type: 'grid' }, 1],
  [{ type: 'grid', channels: 'first' }, 8],
  [{ type: 'local', radius: 2 }, 1],
  [{ type: 'pixels', width: 30, height: 20 }, 1],
  [{ type: 'pixels', width: 30, height: 20, color: true }, 8],
])(
  'a stack of %j with a frameSkip of %i is the last frames, through refills, deaths and restores',
  (observation, frameSkip) => {
    const maze = { text: '%%%%%%%%%%\n%P..o    %\n% %%%%%% %\n%       G%\n%%%%%%%%%%' };
    const options = { maze, observation, frameSkip, maxSteps: 60, rules: { levels: 0 } };
    const [plain, stacked] = [1, DEPTH].map((frameStack) =>
      make(idOf('Classic'), { ...options, frameStack }),
    );
    const start = () => (stacked.reset({ seed: 0 }), Array(DEPTH).fill(plain.reset({ seed: 0 }).observation));
    let frames = start();
    let clears = 0;
    randomActions('stack', 300).forEach((action, turn) => {
      if (turn % 25 === 24) {
        const saved = stacked.snapshot();
        stacked.reset({ seed: 1 });
        stacked.restore(saved);
      }
      const step = plain.step(turn % 2 ? 2 : action);
      clears += step.info.clears;
      frames = [...frames.slice(1), step.observation];
      expect(asText(stacked.step(turn % 2 ? 2 : action).observation)).toBe(
        asText(stack(frames, plain.observationSpace)),
      );
      if (hasEnded(step)) frames = start();
    });
    expect(clears).toBeGreaterThan(0);
  },
);
