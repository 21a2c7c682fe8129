// An observation and an id of your own. Any command can load them:
//   npx --no-install pacman-gym --import dist/examples/own-parts.js train --env Chase-v0
import { type DirectionName, registerEnv, registerObservation } from 'pacman-gym';

const STEPS: Record<DirectionName, [dx: number, dy: number]> = {
  up: [0, -1],
  right: [1, 0],
  left: [-1, 0],
  down: [0, 1],
};
const RAYS = Object.entries(STEPS);
const SIGHTS = ['wall', 'dot', 'ghost'];

// Down each corridor: how near the wall, the first dot and the first ghost are, from 1 for the next tile to 0 for none.
registerObservation('radar', {
  space: {
    type: 'box',
    shape: [RAYS.length * SIGHTS.length],
    dtype: 'float32',
    low: 0,
    high: 1,
    names: RAYS.flatMap(([way]) => SIGHTS.map((sight) => `${way}.${sight}`)),
  },
  encode({ self, ghosts, cellAt }, out) {
    RAYS.forEach(([, [dx, dy]], ray) => {
      const [wall, dot, ghost] = SIGHTS.map((_, sight) => ray * SIGHTS.length + sight);
      for (let steps = 1; out[wall] === 0; steps++) {
        const [x, y] = [self.x + steps * dx, self.y + steps * dy];
        const cell = cellAt(x, y);
        if (cell === 'wall' || cell === 'door') out[wall] = 1 / steps;
        if (cell === 'dot' || cell === 'powerPellet') out[dot] ||= 1 / steps;
        if (ghosts.some((each) => each.x === x && each.y === y)) out[ghost] ||= 1 / steps;
      }
    });
  },
});

registerEnv('Chase-v0', {
  base: 'PacMan-Small-v0',
  summary: 'One life against one ghost, seen by radar.',
  options: { numGhosts: 1, rules: { lives: 1 }, observation: 'radar' },
});
