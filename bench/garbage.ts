// Prints the bytes of JavaScript heap that a step of one game leaves behind, resets included. It takes its work as
// step-rate.js does. Run it with a young generation too large to be collected meanwhile: node --min-semi-space-size=256
import { type Work, startPlaying } from './play.js';

const STEPS = 300;

const work: Work = JSON.parse(process.argv[2]);
const step = startPlaying(work);

function heapGrowth(): number {
  const before = process.memoryUsage().heapUsed;
  for (let turn = 0; turn < STEPS; turn++) step();
  return process.memoryUsage().heapUsed - before;
}

heapGrowth();
console.log(Math.max(heapGrowth(), heapGrowth()) / (work.games * STEPS));
