// An agent of your own, evaluated beside a built-in one.
import { type Agent, evaluate, loadAgent } from 'pacman-gym/agents';

// It tries each move in a copy of the game, and takes one that keeps its lives and scores most.
const careful: Agent = {
  name: 'careful',
  act({ fork, random }) {
    const worths = [0, 1, 2, 3, 4].map((action) => {
      const game = fork();
      game.tick(action);
      return 1000 * game.lives + game.score + random();
    });
    return worths.indexOf(Math.max(...worths));
  },
};

for (const agent of [careful, await loadAgent('random')]) {
  const { name, score } = await evaluate(agent, 'PacMan-Small-v0', { episodes: 20 });
  console.log(`${name} scores ${score.mean.toFixed(0)} on average.`);
}
