import { DQN } from '../deep/dqn.js';
import { PPO } from '../deep/ppo.js';
import type { Algorithm } from '../training/learner.js';
import { networkAlgorithm } from './network-learner.js';
import type { OwnCode } from './own-code.js';

/** A user's `model` has two outputs: five logits, and one value. */
export const ppo = (own?: OwnCode): Algorithm => networkAlgorithm(PPO, own);

/** A user's `model` has one output: five Q-values. */
export const dqn = (own?: OwnCode): Algorithm => networkAlgorithm(DQN, own);
