// Prints the bytes of JavaScript heap that a step of one game leaves behind, resets included.
// Run it with a young generation too large to be collected meanwhile: node --min-semi-space-size=256 garbage.js
import { makeVec } from 'pacman-gym';

const GAMES = 16_384;
const STEPS = 300;

const envs = makeVec('PacMan-Classic-v0', GAMES, { observation: 'vector' });
const actions = [1, 2, 3, 4].map((first) => new Uint8Array(GAMES).map((_, game) => 1 + ((first + game) % 4)));
envs.reset({ seed: 'bench' });

function heapGrowth(): number {
  const before = process.memoryUsage().heapUsed;
  for (let step = 0; step < STEPS; step++) envs.step(actions[(step >> 2) % actions.length]);
  return process.memoryUsage().heapUsed - before;
}

heapGrowth();
heapGrowth();
console.log(Math.max(heapGrowth(), heapGrowth()) / (GAMES * STEPS));
