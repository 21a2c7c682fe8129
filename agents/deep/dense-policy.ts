// One of our dense networks as plain data. Any thread can make a policy of it, with no TF.js.
import type { Player } from '../../env/config/players.js';
import { allocateObservations } from '../../env/core/buffers.js';
import { bytesOf } from '../../env/core/spaces.js';
import { createMemory, Heap } from '../../env/wasm/heap.js';
import { GATES } from '../kernels/lstm.js';
import type { Policy } from '../agent.js';
import { countWeights, KernelNetwork, scratchBytes } from './kernel-network.js';
import type { Layout } from './network.js';
import { createPolicy, POLICY_ROWS } from './policy.js';

export interface DensePolicy {
  readonly layout: Layout;
  readonly weights: readonly Float32Array[];
  readonly rewardScale: number;
  readonly player?: Player;
  readonly sampleActions?: boolean;
}

export function playOnKernels({ layout, weights, ...settings }: DensePolicy): Policy {
  const { space, weightSpecs } = layout;
  const rows = POLICY_ROWS;
  const bytes = 8 * countWeights(weightSpecs) + scratchBytes(layout, rows) + rows * bytesOf(space);
  const { memory, allocate } = new Heap(createMemory(bytes + 2 ** 16));
  const network = new KernelNetwork(layout, allocate, { memory, allocate, rows });
  network.setWeights(weights);
  const observations = allocateObservations(space, rows, allocate);
  const stateSize = 2 * (weightSpecs.find(({ name }) => name === `${GATES[0]}/bias`)?.shape[0] ?? 0);
  return createPolicy(network, { space, observations, stateSize, ...settings });
}
