// What a run is set up with: as an address, and as a form.
import { PacmanGymError, type RewardWeights } from 'pacman-gym';
import { gamesOnOffer } from '../editor/drawn-levels.js';
import { describe, gameAt, type GameChoice, notOnOffer, SMALL } from '../games.js';
import type { Address } from '../ui/address.js';
import { button, type Choice, field, gameSelect, hint, row, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';

export interface Settings {
  readonly game: GameChoice;
  readonly observation: 'features' | 'local';
  readonly seconds: number;
  /** Those that were moved from the defaults. */
  readonly rewards: Partial<RewardWeights>;
}

type OnChange = (changes: Partial<Settings>) => void;

const SLIDERS: Record<keyof RewardWeights, { label: string; reach: number; step: number }> = {
  dot: { label: 'Dot', reach: 1, step: 0.05 },
  powerPellet: { label: 'Power pellet', reach: 2, step: 0.1 },
  ghost: { label: 'Ghost', reach: 5, step: 0.1 },
  fruit: { label: 'Fruit', reach: 5, step: 0.1 },
  death: { label: 'Death', reach: 10, step: 0.5 },
  clear: { label: 'Clear', reach: 10, step: 0.5 },
  step: { label: 'Each step', reach: 0.1, step: 0.005 },
};

const REWARD_NAMES = Object.keys(SLIDERS) as (keyof RewardWeights)[];

const OBSERVATIONS: Choice<Settings['observation']>[] = [
  { label: 'features', value: 'features' },
  { label: 'local', value: 'local' },
];

const LENGTHS = [
  { label: '10 seconds', value: 10 },
  { label: '30 seconds', value: 30 },
  { label: '2 minutes', value: 120 },
  { label: '10 minutes', value: 600 },
];

export function settingsAt(address: Address<'train'>): Settings {
  const rewards: Partial<Record<keyof RewardWeights, number>> = {};
  for (const name of REWARD_NAMES) {
    const [weight, { reach }] = [address[name], SLIDERS[name]];
    if (weight === undefined) continue;
    if (Math.abs(weight) > reach)
      throw new PacmanGymError(`The reward "${name}" is ${weight}, and must be from -${reach} to ${reach}.`);
    rewards[name] = weight;
  }
  return {
    game: gameAt({ game: SMALL, ...address }),
    observation: oneOf(OBSERVATIONS, 'observation', address.observation ?? 'features'),
    seconds: oneOf(LENGTHS, 'length in seconds', address.seconds ?? 30),
    rewards,
  };
}

function oneOf<Value>(choices: Choice<Value>[], kind: string, asked: string | number): Value {
  const values = choices.map(({ value }) => value);
  const value = values.find((other) => other === asked);
  if (value === undefined) throw notOnOffer(kind, asked, values);
  return value;
}

export function addressOf({ game, observation, seconds, rewards }: Settings): Address<'train'> {
  return { screen: 'train', observation, seconds, ...rewards, ...game.address };
}

/** The game with the sliders' rewards, which also replace the score in games that default to that. */
export function gameToTrain({ game, observation, rewards }: Settings): GameChoice {
  return { ...game, options: { ...game.options, observation, rewards } };
}

export function runFields(settings: Settings, onChange: OnChange): HTMLElement[] {
  const games = gameSelect(gamesOnOffer(), settings.game, (game) => onChange({ game }));
  const observations = select(
    OBSERVATIONS,
    (observation) => observation === settings.observation,
    (observation) => onChange({ observation }),
  );
  const lengths = select(
    LENGTHS,
    (seconds) => seconds === settings.seconds,
    (seconds) => onChange({ seconds }),
  );
  return [
    field('Game', games),
    row(field('Observation', observations), field('Length', lengths)),
    hint(
      '"features" are distances to food and ghosts. "local" is the raw tiles around Pac-Man, and takes longer.',
    ),
  ];
}

export function rewardSliders({ rewards }: Settings, onChange: OnChange): HTMLElement {
  const defaults = describe(SMALL).defaults.rewards as RewardWeights;
  const element = h('div', { className: 'sliders' });
  const slider = (name: keyof RewardWeights): HTMLElement => {
    const { label, reach, step } = SLIDERS[name];
    const input = h('input', { type: 'range', min: String(-reach), max: String(reach), step: String(step) });
    input.valueAsNumber = rewards[name] ?? defaults[name];
    const figure = h('span', { className: 'figure' }, input.value);
    input.oninput = () => {
      rewards = { ...rewards, [name]: input.valueAsNumber };
      onChange({ rewards });
      figure.textContent = input.value;
    };
    return field(label, input, figure);
  };
  const fill = (): void => element.replaceChildren(...REWARD_NAMES.map(slider));
  const reset = button('Reset rewards', () => {
    rewards = {};
    onChange({ rewards });
    fill();
  });
  fill();
  return h('div', { className: 'stack' }, element, reset);
}
