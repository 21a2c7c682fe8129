// One game with random legal moves.
import { createRandom, make } from 'pacman-gym';

const env = make('PacMan-Small-v0');
const random = createRandom(0);
env.reset({ seed: 0 });

let steps = 0;
for (let isOver = false; !isOver; steps++) {
  const mask = env.actionMask();
  const legal = [1, 2, 3, 4].filter((action) => mask[action]);
  const { terminated, truncated } = env.step(legal[Math.floor(random() * legal.length)]);
  isOver = terminated || truncated;
}

console.log(env.render('ansi', { color: false }));
console.log(`Scored ${env.state().points} in ${steps} steps.`);
