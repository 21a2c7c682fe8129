// The form that sets up a run. Its values outlive the screen.
import type { RewardWeights } from 'pacman-gym';
import { ownMaze } from '../editor/maze-document.js';
import { allGames, describe, type GameChoice, levelsOf, SMALL } from '../games.js';
import { button, field, gameSelect, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';

const SLIDERS: Record<keyof RewardWeights, { label: string; reach: number; step: number }> = {
  dot: { label: 'Dot', reach: 1, step: 0.05 },
  powerPellet: { label: 'Power pellet', reach: 2, step: 0.1 },
  ghost: { label: 'Ghost', reach: 5, step: 0.1 },
  fruit: { label: 'Fruit', reach: 5, step: 0.1 },
  death: { label: 'Death', reach: 10, step: 0.5 },
  clear: { label: 'Clear', reach: 10, step: 0.5 },
  step: { label: 'Each step', reach: 0.1, step: 0.005 },
};

const LENGTHS = [
  { label: '10 seconds', value: 10 },
  { label: '30 seconds', value: 30 },
  { label: '2 minutes', value: 120 },
  { label: '10 minutes', value: 600 },
];

export const settings = {
  game: levelsOf(SMALL)[0],
  seconds: 30,
  /** Those that were moved from the defaults. */
  rewards: {} as Partial<RewardWeights>,
};

/** The game with the sliders' rewards, which also replace the score in games that default to that. */
export function gameToTrain(): GameChoice {
  const { game, rewards } = settings;
  return { ...game, options: { ...game.options, rewards: { ...rewards } } };
}

export function runFields(onGame: () => void): HTMLElement[] {
  // The maze may have been edited since it was chosen.
  if (!settings.game.isRanked) settings.game = ownMaze.gameUnder(settings.game.id) ?? levelsOf(SMALL)[0];
  const games = gameSelect([...allGames(), ...ownMaze.games()], settings.game, (game) => {
    settings.game = game;
    onGame();
  });
  const lengths = select(
    LENGTHS,
    (seconds) => seconds === settings.seconds,
    (seconds) => (settings.seconds = seconds),
  );
  return [field('Game', games), field('Length', lengths)];
}

export function rewardSliders(): HTMLElement {
  const defaults = describe(SMALL).defaults.rewards as RewardWeights;
  const element = h('div', { className: 'sliders' });
  const slider = (name: keyof RewardWeights): HTMLElement => {
    const { label, reach, step } = SLIDERS[name];
    const input = h('input', { type: 'range', min: String(-reach), max: String(reach), step: String(step) });
    input.valueAsNumber = settings.rewards[name] ?? defaults[name];
    const figure = h('span', { className: 'figure' }, input.value);
    input.oninput = () => {
      settings.rewards = { ...settings.rewards, [name]: input.valueAsNumber };
      figure.textContent = input.value;
    };
    return field(label, input, figure);
  };
  const fill = (): void =>
    element.replaceChildren(...(Object.keys(SLIDERS) as (keyof RewardWeights)[]).map(slider));
  const reset = button('Reset rewards', () => {
    settings.rewards = {};
    fill();
  });
  fill();
  return h('div', { className: 'stack' }, element, reset);
}
