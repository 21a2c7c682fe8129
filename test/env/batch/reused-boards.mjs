// Takes a scene, a fork and a snapshot from a compiled batch, and prints what they show before and after new mazes.
import { cloneGame, tick } from '../../../dist/env/engine/game.js';
import { stateOf } from '../../../dist/env/engine/pacman-state.js';
import { makeVec } from '../../../dist/env/index.js';

const envs = makeVec('PacMan-Procedural-v0', 16, { maxSteps: 5 });
const viewer = makeVec('PacMan-Procedural-v0', 1, { maxSteps: 5 });
envs.reset({ seed: 0 });
const [scene, fork, snapshot] = [envs.scene(3), envs.fork(3, 0), envs.snapshot(3)];
const { cells } = envs.game(3).board.maze;
const firstCells = cells.join('');

function show() {
  const future = cloneGame(fork);
  for (let step = 0; step < 12; step++) tick(future, 1 + ((step >> 2) % 4));
  viewer.restore(snapshot);
  return { scene: scene.maze.cells.join(''), future: stateOf(future), restored: viewer.state(0) };
}

const before = show();
for (let step = 0; step < 20; step++) envs.step(new Uint8Array(16));
console.log(
  JSON.stringify({
    isCompiled: envs.isCompiled,
    wasReused: cells.join('') !== firstCells,
    before,
    after: show(),
  }),
);
