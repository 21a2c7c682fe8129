// Solves a tiny game exactly, then measures how near to perfect play tabular Q comes as it learns.
import { solve, train } from 'pacman-gym/agents';

const env = 'PacMan-Tiny-v0';
const solution = solve(env, { discount: 0.99 });
console.log(`Perfect play is worth ${solution.value.toFixed(1)}, over ${solution.states} states.`);

for (const episodes of [100, 5000]) {
  const { agent } = await train({ algo: 'q', env, episodes });
  console.log(
    `After ${episodes} games, tabular Q is worth ${(await solution.exactValue(agent)).toFixed(1)}.`,
  );
}
