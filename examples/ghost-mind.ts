// A ghost mind of your own, beside a built-in one.
import { make, registerGhostMind } from 'pacman-gym';

// It follows the corridors to Pac-Man, and lets the game's own chance break ties.
registerGhostMind('bloodhound', ({ choices, stepsToPacman, pick }) => {
  const fewest = Math.min(...choices.map(stepsToPacman));
  return pick(choices.filter((way) => stepsToPacman(way) === fewest));
});

const EPISODES = 20;
for (const ghostMinds of ['random', 'bloodhound']) {
  const env = make('PacMan-Berkeley-v0', { ghostMinds });
  let steps = 0;
  for (let seed = 0; seed < EPISODES; seed++) {
    env.reset({ seed });
    for (let isOver = false; !isOver; steps++) {
      const { terminated, truncated } = env.step(0);
      isOver = terminated || truncated;
    }
  }
  console.log(
    `Standing still, Pac-Man lasts ${(steps / EPISODES).toFixed(0)} steps against ${ghostMinds} ghosts.`,
  );
}
