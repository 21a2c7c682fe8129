// Prints trained ghosts in the form that a task keeps them: node dist/bench/benchmark/freeze-team.js TEAM...
// Each must read the `team` observation with a dense network and no memory.
import { toBase64 } from '@exodus/bytes/base64.js';
import { openTrainedAgent } from '../../agents/load.js';
import { readWeights } from '../../agents/tfjs/network-policy.js';
import type { FrozenLayer, FrozenTeam } from '../../evaluation/benchmark/opponents.js';

function freezeLayer(kernel: Float32Array, biases: Float32Array): FrozenLayer {
  const all = [...kernel, ...biases];
  const scale = Number((Math.max(...all.map(Math.abs)) / 126).toPrecision(3));
  return {
    units: biases.length,
    scale,
    weights: toBase64(Uint8Array.from(all, (weight) => Math.round(weight / scale))),
  };
}

function freeze(source: string): FrozenTeam {
  // The last layer is the value's, which play does not need.
  const weights = readWeights(openTrainedAgent(source).policy).weights.slice(0, -2);
  return Array.from({ length: weights.length / 2 }, (_, layer) =>
    freezeLayer(weights[2 * layer], weights[2 * layer + 1]),
  );
}

console.log(JSON.stringify(process.argv.slice(2).map(freeze)));
