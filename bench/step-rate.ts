// Times one piece of work in a process of its own, so that no other has shaped its compiled code.
// It prints steps a second. Usage: node step-rate.js '{"id": ..., "games": ..., "observation": ...}' SECONDS
import { type ObservationType, createRandom, makeVec } from 'pacman-gym';
import { makeThreadedVec } from 'pacman-gym/threads';

export interface Work {
  readonly id: string;
  readonly games: number;
  readonly observation: ObservationType;
  readonly threads?: number;
}

/** Enough for several episodes, so that games are at every stage and resets come at their usual rate. */
const WARM_UP_STEPS = 600;
const ACTION_SETS = 251;

const { id, games, observation, threads }: Work = JSON.parse(process.argv[2]);
const envs = threads
  ? makeThreadedVec(id, games, { observation, threads })
  : makeVec(id, games, { observation });
const random = createRandom('bench');
// The four directions at random, as the yardstick plays.
const actions = Array.from({ length: ACTION_SETS }, () => new Uint8Array(games).map(() => 1 + random() * 4));

envs.reset({ seed: 'bench' });
let step = 0;
while (step < WARM_UP_STEPS) envs.step(actions[step++ % ACTION_SETS]);
const start = performance.now();
const end = start + Number(process.argv[3]) * 1000;
while (performance.now() < end) envs.step(actions[step++ % ACTION_SETS]);
console.log(Math.round(((step - WARM_UP_STEPS) * games * 1000) / (performance.now() - start)));
