// A learner that has diverged holds NaN or infinity. No such agent or checkpoint is saved or loaded.
import { fromBase64 } from '@exodus/bytes/base64.js';
import { isNetwork } from './saved-model.js';

const { isFinite } = Number;

export function isFinitePolicy(policy: unknown): boolean {
  // JSON stores a number that is not finite as null.
  if (!isNetwork(policy)) return everyLeaf(policy, (leaf) => leaf !== null && isFiniteLeaf(leaf));
  const { buffer } = fromBase64(policy.model.weightData);
  return isFiniteState([policy, new Float32Array(buffer, 0, buffer.byteLength >> 2)]);
}

export function isFiniteState(state: unknown): boolean {
  return everyLeaf(state, isFiniteLeaf);
}

const isFiniteLeaf = (leaf: unknown): boolean => typeof leaf !== 'number' || isFinite(leaf);

function everyLeaf(data: unknown, passes: (leaf: unknown) => boolean): boolean {
  if (typeof data !== 'object' || data === null) return passes(data);
  if (!ArrayBuffer.isView(data)) return Object.values(data).every((part) => everyLeaf(part, passes));
  if (!data.constructor.name.startsWith('Float')) return true;
  // A replay buffer holds millions, so this is a plain loop.
  const numbers = data as Float32Array;
  for (let i = 0; i < numbers.length; i++) if (!isFinite(numbers[i])) return false;
  return true;
}
