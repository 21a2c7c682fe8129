// A curriculum: each game moves up a stage when its board is cleared, and down one when it is lost.
// A fixed policy stands in for a learner here, so the games gather at the stage that it can just manage.
import { makeVec } from 'pacman-gym';

const STAGES = [
  { numGhosts: 0 },
  { numGhosts: 1, ghostMinds: 'random' },
  { numGhosts: 2 },
  { rules: { ghostSpeed: 1.3 } },
  { rules: { ghostSpeed: 2, frightTicks: 0 } },
];
const envs = makeVec('PacMan-Small-v0', 128, { rules: { lives: 1 }, variants: STAGES });

const { names = [] } = envs.observationSpace;
const WAYS = ['up', 'right', 'left', 'down'].map((way) => ({
  dot: names.indexOf(`${way}.dot`),
  danger: names.indexOf(`${way}.danger`),
}));

/** Towards the nearest dot, and not into a ghost. */
function choose(features: Float32Array): number {
  const worths = WAYS.map(({ dot, danger }) => features[dot] * (features[danger] ? 0.001 : 1));
  return 1 + worths.indexOf(Math.max(...worths));
}

const games = Array.from({ length: envs.numEnvs }, (_, game) => game);
const episodes = STAGES.map(() => ({ played: 0, cleared: 0 }));
let results = envs.reset({ seed: 0, variantId: 0 });
for (let step = 0; step < 3000; step++) {
  const { observations } = results;
  results = envs.step(games.map((game) => choose(observations.subarray(game * names.length))));

  const { terminated, truncated, infos } = results;
  const ended = games.filter((game) => terminated[game] || truncated[game]);
  const variantIds = ended.map((game) => {
    const stage = infos.variantId?.[game] ?? 0;
    episodes[stage].played++;
    episodes[stage].cleared += infos.cleared[game];
    return infos.cleared[game] ? Math.min(stage + 1, STAGES.length - 1) : Math.max(stage - 1, 0);
  });
  // These games start again at the next step.
  envs.setNextEpisodes({ games: ended, variantIds });
}
episodes.forEach(({ played, cleared }, stage) =>
  console.log(`Stage ${stage}: cleared ${cleared} of ${played}.`),
);
