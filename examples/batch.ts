// Many games at once, played by a policy that reads the named features.
import { makeVec } from 'pacman-gym';

const envs = makeVec('PacMan-Classic-v0', 256);
const { names = [] } = envs.observationSpace;
const weights = Object.entries({ open: 10, dot: 1, escape: 4, danger: -8 });
const terms = ['up', 'right', 'left', 'down'].map((way) =>
  weights.map(([name, weight]) => ({ at: names.indexOf(`${way}.${name}`), weight })),
);

function choose(observations: Float32Array, game: number): number {
  const worths = terms.map((way) =>
    way.reduce((sum, { at, weight }) => sum + weight * observations[game * names.length + at], 0),
  );
  return 1 + worths.indexOf(Math.max(...worths));
}

const actions = new Uint8Array(envs.numEnvs);
let results = envs.reset({ seed: 0 });
let episodes = 0;
let cleared = 0;
for (let step = 0; step < 1000; step++) {
  for (let game = 0; game < envs.numEnvs; game++) actions[game] = choose(results.observations, game);
  // A game that has ended starts again by itself at the next step.
  results = envs.step(actions);
  for (let game = 0; game < envs.numEnvs; game++) {
    if (!results.terminated[game] && !results.truncated[game]) continue;
    episodes++;
    cleared += results.infos.cleared[game];
  }
}
console.log(`Cleared ${cleared} of ${episodes} games.`);
