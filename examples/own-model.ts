// Trains a TF.js model of your own with double DQN: here a duelling network, which adds a state's
// value to each action's advantage.
import * as tf from '@tensorflow/tfjs';
import { evaluate } from 'pacman-gym/agents';
import { trainDqn } from 'pacman-gym/agents/tfjs';

function duellingNetwork(inputShape: number[]): tf.LayersModel {
  // Seeded weights make the run repeat exactly.
  let seed = 1;
  const dense = (
    units: number,
    activation: 'relu' | 'linear',
    input: tf.SymbolicTensor,
  ): tf.SymbolicTensor => {
    const kernelInitializer = tf.initializers.glorotUniform({ seed: seed++ });
    return tf.layers.dense({ units, activation, kernelInitializer }).apply(input) as tf.SymbolicTensor;
  };
  const observation = tf.input({ shape: inputShape });
  const hidden = dense(64, 'relu', observation);
  const qValues = tf.layers.add().apply([dense(1, 'linear', hidden), dense(5, 'linear', hidden)]);
  return tf.model({ inputs: observation, outputs: qValues as tf.SymbolicTensor });
}

const { agent } = await trainDqn({
  env: 'PacMan-Small-v0',
  model: duellingNetwork,
  steps: 80_000,
  hyperparameters: { discount: 0.95 },
});
const { clearRate } = await evaluate(agent, 'PacMan-Small-v0', { episodes: 200 });
console.log(`It clears ${Math.round(100 * clearRate)}% of games.`);
