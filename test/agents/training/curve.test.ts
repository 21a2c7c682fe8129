import { drawLearningCurve } from '../../../agents/training/curve.js';

const run = (...lines: [steps: number, clearRate: number, heldOut?: number][]) =>
  lines.map(([steps, clearRate, heldOut]) => ({
    steps,
    clearRate,
    meanScore: 1000 * clearRate - 500,
    heldOut: heldOut === undefined ? undefined : { clearRate: heldOut, meanScore: 0 },
  })) as never;

/** Each such shape's points, read back as steps out of 100 and as a clear rate. The upper panel's come first. */
const shapes = (svg: string, tag: string) =>
  [...svg.matchAll(new RegExp(`<${tag} [^>]*points="([^"]*)"`, 'g'))].map(([, points]) =>
    points.split(' ').map((point) => {
      const [x, y] = point.split(',').map(Number);
      return [Math.round((x - 70) / 6.2), Math.round((242 - y) / 1.5) / 100];
    }),
  );

test('the picture keeps its title as text, and copes with no data and with negative scores', () => {
  expect(drawLearningCurve('<script>&', [[]])).toContain('>&#60;script&#62;&#38;<');
  for (const runs of [[[]], [run([10, 0], [20, 1])], [run([10, 0]), run([20, 1])], [run([10, 0]), []]])
    expect(drawLearningCurve('', runs)).not.toMatch(/NaN|Infinity/);
});

test('one run is drawn as it was logged, with its held-out evaluations', () => {
  const svg = drawLearningCurve('', [run([20, 0.2, 0.1], [60, 0.9], [100, 1, 0.5])]);
  expect(shapes(svg, 'polyline').slice(0, 2).map(String)).toEqual(['20,0.2,60,0.9,100,1', '20,0.1,100,0.5']);
  expect(svg).not.toContain('polygon');
});

test('several runs are drawn as their mean and range, though they logged at different steps', () => {
  const svg = drawLearningCurve('', [run([0, 0], [50, 0.9], [100, 1]), run([0, 0.2], [100, 0.4])]);
  expect(String(shapes(svg, 'polyline')[0])).toBe('0,0.1,50,0.6,100,0.7');
  expect(String(shapes(svg, 'polygon')[0])).toBe('0,0,50,0.3,100,0.4,100,1,50,0.9,0,0.2');
});
