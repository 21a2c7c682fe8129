// Trains PPO on the small maze, then evaluates it on games that it has never seen.
import { evaluate } from 'pacman-gym/agents';
import { trainPpo } from 'pacman-gym/agents/tfjs';

const { agent, backend, seconds } = await trainPpo({
  env: 'PacMan-Small-v0',
  steps: 100_000,
  seed: 0,
  // Small batches and a short horizon suit so brief a run.
  hyperparameters: { games: 32, batchSize: 256, discount: 0.95 },
});
console.log(`Trained in ${seconds.toFixed(1)} s on the ${backend} backend.`);

const { clearRate } = await evaluate(agent, 'PacMan-Small-v0', { episodes: 200 });
console.log(`It clears ${Math.round(100 * clearRate)}% of games.`);
