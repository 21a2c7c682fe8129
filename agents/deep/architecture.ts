// The hyperparameters that describe a network: their defaults, and their limits.
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import type { Space } from '../../env/core/spaces.js';
import { record } from '../../env/core/validate.js';
import { CENTERED_SIDE, isPlanes, planeNamesOf } from './planes.js';

export interface Architecture {
  /** 'centered' is an MLP that sees the maze from where Pac-Man is. 'custom' is set for you when a `model` is given. */
  network: 'mlp' | 'centered' | 'cnn' | 'custom';
  /** The widths of the dense layers. */
  hidden: readonly number[];
  convolutions: readonly { filters: number; size: number; stride: number }[];
  /** The width of an LSTM after the dense layers, or 0 for none. */
  memory?: number;
}

const width = z.int().min(1).max(4096);
const convolution = record({ filters: width, size: z.int().min(1).max(16), stride: z.int().min(1).max(16) });

export const ARCHITECTURE_FIELDS = {
  network: z.enum(['mlp', 'centered', 'cnn', 'custom']),
  hidden: z.array(width).max(16),
  convolutions: z.array(convolution).max(16),
};

const TILE_CONVOLUTIONS = [
  { filters: 16, size: 3, stride: 1 },
  { filters: 32, size: 3, stride: 2 },
];
const PIXEL_CONVOLUTIONS = [
  { filters: 16, size: 8, stride: 4 },
  { filters: 32, size: 4, stride: 2 },
];

const MAX_ONE_HOT = 100_000;
const MAX_WEIGHTS = 2 ** 26;
const MAX_ACTIVATIONS = 2 ** 27;

export const isImage = (space: Space): boolean => space.type === 'box' && space.shape.length === 3;

/** Whether it is one of our own dense networks, which the kernels can compute. */
export const isDense = (network?: string): boolean => network === 'mlp' || network === 'centered';

/** The shape of one observation as a network sees it. Images have channels last, and a state number is one-hot. */
export function inputShapeOf(space: Space): number[] {
  if (space.type === 'box') {
    const [first, ...rest] = space.shape;
    return space.channels === 'first' ? [...rest, first] : [first, ...rest];
  }
  if (space.n > MAX_ONE_HOT) {
    throw new PacmanGymError(
      `This game has ${space.n} states, and a network can tell at most ${MAX_ONE_HOT} apart by number. ` +
        'Use the "features" or "vector" observation, or tabular Q.',
    );
  }
  return [space.n];
}

/** A CNN for pictures, and an MLP for anything else. `given` is the user's hyperparameters, unchecked. */
export function defaultArchitecture(
  space: Space,
  given: Partial<Architecture>,
  { isCustom, isGrid }: { isCustom: boolean; isGrid: boolean },
): Architecture {
  if (isCustom) return { network: 'custom', hidden: [], convolutions: [] };
  const wantsCnn = given.convolutions?.length || (isImage(space) && !isPlanes(space));
  const { network = wantsCnn ? 'cnn' : isGrid ? 'centered' : 'mlp' } = given;
  if (network === 'cnn') return { network, hidden: [128], convolutions: stockConvolutions(space) };
  return { network, hidden: [64, 64], convolutions: [] };
}

const stockConvolutions = (space: Space): Architecture['convolutions'] =>
  isPlanes(space) ? TILE_CONVOLUTIONS : PIXEL_CONVOLUTIONS;

/** Refuses settings that contradict one another. */
export function checkArchitecture(space: Space, settings: Architecture, isCustom: boolean): void {
  const { network, hidden, convolutions, memory } = settings;
  const refuseIf = (isWrong: unknown, message: string): void => {
    if (isWrong) throw new PacmanGymError(message);
  };
  refuseIf(
    isCustom && network !== 'custom',
    `A model was given, but the "network" hyperparameter is "${network}". Leave one of them out.`,
  );
  refuseIf(
    !isCustom && network === 'custom',
    'This run uses a model of your own. Pass it as `model` to trainPpo or trainDqn.',
  );
  refuseIf(
    isCustom && hidden.length + convolutions.length > 0,
    'A model was given, so "hidden" and "convolutions" would do nothing. Leave out them or the model.',
  );
  refuseIf(
    network === 'cnn' && !isImage(space),
    'A CNN needs the "grid", "local" or "pixels" observation. Use one, or an MLP.',
  );
  refuseIf(
    network === 'centered' && !planeNamesOf(space).includes('pacman'),
    'A "centered" network needs the "grid" observation. Use that, or an MLP.',
  );
  // Release 0.1.0's checkpoints list the stock convolutions beside an MLP.
  const hasOwnConvolutions =
    convolutions.length > 0 && JSON.stringify(convolutions) !== JSON.stringify(stockConvolutions(space));
  refuseIf(
    isDense(network) && hasOwnConvolutions,
    'An MLP has no "convolutions". Leave them out, or set "network" to "cnn".',
  );
  refuseIf(
    memory && !isCustom && hidden.length === 0,
    '"memory" follows the dense layers. Give "hidden" at least one.',
  );
}

/** Refuses, before it is allocated, a network that is past reason, or too large for this many rows at once. */
export function checkNetworkSize(space: Space, settings: Architecture, rows: number): void {
  const { network, hidden, convolutions, memory = 0 } = settings;
  const sizeOf = (shape: number[]): number => shape.reduce((size, side) => size * side);
  let shape = inputShapeOf(space);
  let weights = 0;
  let activations = sizeOf(shape);
  if (network === 'centered') shape = [CENTERED_SIDE, CENTERED_SIDE, shape[2]];
  for (const { filters, size, stride } of network === 'cnn' ? convolutions : []) {
    const [height, width, channels] = shape;
    const margin = Math.min(height, width) < size ? 0 : size - 1;
    shape = [Math.ceil((height - margin) / stride), Math.ceil((width - margin) / stride), filters];
    weights += size * size * channels * filters;
    activations += sizeOf(shape);
  }
  for (const units of hidden) {
    weights += sizeOf(shape) * units;
    activations += units;
    shape = [units];
  }
  weights += 4 * (sizeOf(shape) + memory) * memory + 6 * sizeOf(shape);
  activations += 8 * memory;

  const check = (count: number, limit: number, what: string, fix: string): void => {
    if (count <= limit) return;
    throw new PacmanGymError(
      `This network would have ${count.toLocaleString('en')} ${what}, and the limit is ` +
        `${limit.toLocaleString('en')}. Use ${fix}, or a smaller observation.`,
    );
  };
  check(
    rows * activations,
    MAX_ACTIVATIONS,
    'activations at once',
    'a lower batchSize or games, narrower layers',
  );
  check(weights, MAX_WEIGHTS, 'weights', 'narrower layers');
}
