import { nearest, suggest } from '../../../env/core/errors.js';

const NAMES = ['maze', 'maxSteps', 'numGhosts', 'frameSkip', 'seed', 'grid', 'rgb', 'q', 'up', 'lives'];
const IDS = ['PacMan-Classic-v0', 'PacMan-Tiny-v0', 'PacMan-Duel-v0'];

test.each([
  ['mase', 'maze'],
  ['gird', 'grid'],
  ['life', 'lives'],
  ['Q', 'q'],
  ['frame_skip', 'frameSkip'],
  ['FRAMESKIP', 'frameSkip'],
  ['ghosts', 'numGhosts'],
  ['max_episode_steps', 'maxSteps'],
  ['rgb_array', 'rgb'],
  ['classic', 'PacMan-Classic-v0'],
  ['Pacman-Clasic-v0', 'PacMan-Classic-v0'],
  ['PacMan-Tiny-v1', 'PacMan-Tiny-v0'],
])('%s was meant to be %s', (given, meant) => {
  expect(nearest(given, [...NAMES, ...IDS])).toBe(meant);
});

test.each(['monitorDir', 'disableEnvChecker', 'numEnvs', 'x', 'no', '', '迷路', 'PacMan-Mine-v0', 'seed', 7])(
  'nothing is offered for %j',
  (given) => {
    const choices = [...NAMES, ...IDS];
    expect(suggest(given, choices)).toBe(`Choose from: ${choices.join(', ')}.`);
  },
);
