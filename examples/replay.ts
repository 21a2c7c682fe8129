// Looks ahead with snapshots, and saves the episode for `pacman-gym watch replay.json`.
import { readFileSync, writeFileSync } from 'node:fs';
import { make, recordReplay, verifyReplay } from 'pacman-gym';

const envId = 'PacMan-Small-v0';
const file = process.argv[2] ?? 'replay.json';
const env = make(envId);
env.reset({ seed: 0 });

// Each move is tried from the same snapshot, and the best is played.
const actions: number[] = [];
for (let isOver = false; !isOver && actions.length < 100;) {
  const saved = env.snapshot();
  const rewards = [0, 1, 2, 3, 4].map((action) => {
    const { reward } = env.step(action);
    env.restore(saved);
    return reward;
  });
  const best = rewards.indexOf(Math.max(...rewards));
  actions.push(best);
  isOver = env.step(best).terminated;
}
console.log(`The game scored ${env.state().points}.`);

// env.replay() would begin at the last restore, so the whole episode is recorded from its seed.
writeFileSync(file, JSON.stringify(recordReplay({ envId, seed: 0, actions })));
console.log(`The replay in ${file} scored ${verifyReplay(readFileSync(file, 'utf8')).score}.`);
