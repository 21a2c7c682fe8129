// Times one piece of work in a process of its own, so that no other has shaped its compiled code.
// It prints steps a second. Usage: node step-rate.js '{"id": ..., "games": ..., "observation": ...}' SECONDS
import { type Work, startPlaying } from './play.js';

const work: Work = JSON.parse(process.argv[2]);
const step = startPlaying(work);
const start = performance.now();
const end = start + Number(process.argv[3]) * 1000;
let steps = 0;
for (; performance.now() < end; steps++) step();
console.log(Math.round((steps * work.games * 1000) / (performance.now() - start)));
