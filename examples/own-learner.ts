// A learner and a reward of your own, with no TF.js: train, save, load, compare with a baseline, and make a GIF.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRandom, makeVec, renderGif, replayScenes } from 'pacman-gym';
import { type Agent, evaluate, loadAgent } from 'pacman-gym/agents';

const envId = 'PacMan-Small-v0';
const folder = 'runs/own-learner';
const MOVES = [1, 2, 3, 4];
/** The `features` observation begins with this many facts about each move. */
const FACTS = 14;
const DISCOUNT = 0.9;
const LEARNING_RATE = 0.002;
const EXPLORATION = 0.05;

// A move's worth is a weighted sum of its facts. Learning is finding the weights.
const factsOf = (observation: Float32Array, move: number): Float32Array =>
  observation.subarray((move - 1) * FACTS, move * FACTS);
const worthOf = (weights: number[], observation: Float32Array, move: number): number =>
  factsOf(observation, move).reduce((sum, fact, i) => sum + fact * weights[i], 0);

function bestMove(weights: number[], observation: Float32Array, mask: Uint8Array): number {
  const worths = MOVES.map((move) => (mask[move] ? worthOf(weights, observation, move) : -Infinity));
  return MOVES[worths.indexOf(Math.max(...worths))];
}

/** Q-learning: each move's worth is nudged towards its reward plus the worth of the best move after it. */
function learn(steps: number): number[] {
  const weights = new Array<number>(FACTS).fill(0);
  const random = createRandom(0);
  // Without `copy`, a step would overwrite the observations from before it.
  const envs = makeVec(envId, 32, { rewards: { death: -10 }, copy: true });
  const [size] = envs.observationSpace.shape;
  let before = envs.reset({ seed: 'train/0' });
  const viewOf = (results: typeof before, game: number): [Float32Array, Uint8Array] => [
    results.observations.subarray(game * size, (game + 1) * size),
    results.actionMasks.subarray(game * 5, (game + 1) * 5),
  ];

  for (let step = 0; step < steps; step += envs.numEnvs) {
    const moves = Array.from({ length: envs.numEnvs }, (_, game) =>
      random() < EXPLORATION ? MOVES[Math.floor(4 * random())] : bestMove(weights, ...viewOf(before, game)),
    );
    const after = envs.step(moves);
    for (const [game, move] of moves.entries()) {
      // The step after a game's end only starts the next game, so it teaches nothing.
      if (before.terminated[game] || before.truncated[game]) continue;
      // The game's reward, less a little for a step that eats nothing.
      const reward = after.rewards[game] - (after.infos.dotsEaten[game] ? 0 : 0.02);
      const [seen] = viewOf(before, game);
      const [next, mask] = viewOf(after, game);
      // A game that was only truncated still had a future.
      const future = after.terminated[game] ? 0 : worthOf(weights, next, bestMove(weights, next, mask));
      const error = reward + DISCOUNT * future - worthOf(weights, seen, move);
      factsOf(seen, move).forEach((fact, i) => (weights[i] += LEARNING_RATE * error * fact));
    }
    before = after;
  }
  return weights;
}

mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/weights.json`, JSON.stringify(learn(200_000)));

const saved = JSON.parse(readFileSync(`${folder}/weights.json`, 'utf8')) as number[];
const agent: Agent = {
  name: 'mine',
  act: ({ observation, actionMask }) => bestMove(saved, observation as Float32Array, actionMask),
};

const mine = await evaluate(agent, envId);
const greedy = await evaluate(await loadAgent('greedy'), envId);
const percent = (rate: number): string => `${Math.round(100 * rate)}%`;
console.log(`It clears ${percent(mine.clearRate)} of games, and greedy ${percent(greedy.clearRate)}.`);

writeFileSync(`${folder}/game.gif`, renderGif(replayScenes(mine.best)));
console.log(`Its best game is in ${folder}/game.gif.`);
