// Trains a team of ghosts against one Pac-Man, then counts its catches on games that it has never seen.
import { evaluate, loadAgent, train } from 'pacman-gym/agents';

const [steps = 2e6, episodes = 100] = process.argv.slice(2).map(Number);

const { agent: team } = await train({
  player: 'ghosts',
  opponents: ['ppo-procedural'],
  steps,
  evalEpisodes: 0,
});

const pacman = await loadAgent('ppo-procedural');
for (const ghosts of [undefined, team]) {
  const { meanDeaths } = await evaluate(pacman, 'PacMan-Classic-v0', { episodes, ghosts });
  console.log(`The ${ghosts ? 'learned' : 'built-in'} ghosts take ${meanDeaths.toFixed(2)} lives a game.`);
}
