// A learner of your own for the benchmark: linear Q-learning, on whatever a task's observation is.
//   npx --no-install pacman-gym benchmark run rules-v0 --learner dist/examples/benchmark-entry.js --name linear-q
import { createRandom, type VecStep } from 'pacman-gym';
import type { Agent } from 'pacman-gym/agents';
import type { BenchmarkRun } from 'pacman-gym/benchmark';

const GAMES = 32;
const MOVES = [1, 2, 3, 4];
const DISCOUNT = 0.9;
const LEARNING_RATE = 0.02;
const EXPLORATION = 0.05;

type View = [observation: ArrayLike<number>, actionMask: Uint8Array];

function dot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < first.length; i++) sum += first[i] * second[i];
  return sum;
}

/** It is called for each seed of each task, and starts from nothing each time. */
export default function learn(run: BenchmarkRun): Agent {
  // Rewards are the learner's to choose. The score counts the game's points.
  const envs = run.makeVec(GAMES, { rewards: { dot: 0.1, death: -5 }, copy: true });
  const random = createRandom(run.seed);
  let before = envs.reset();
  const size = before.observations.length / GAMES;
  const weights = Array.from({ length: 5 }, () => new Float64Array(size));

  const viewOf = ({ observations, actionMasks }: VecStep, game: number): View => [
    observations.subarray(game * size, (game + 1) * size),
    actionMasks.subarray(game * 5, (game + 1) * 5),
  ];
  const valuesOf = ([observation, mask]: View): number[] =>
    MOVES.map((move) => (mask[move] ? dot(weights[move], observation) : -Infinity));
  const bestMove = (view: View): number => {
    const values = valuesOf(view);
    return MOVES[values.indexOf(Math.max(...values))];
  };

  // A step of the batch counts once for each game.
  while (run.stepsLeft >= GAMES) {
    const moves = Array.from({ length: GAMES }, (_, game) =>
      random() < EXPLORATION ? MOVES[Math.floor(4 * random())] : bestMove(viewOf(before, game)),
    );
    const after = envs.step(moves);
    for (const [game, move] of moves.entries()) {
      // The step after a game's end only starts the next game, so it teaches nothing.
      if (before.terminated[game] || before.truncated[game]) continue;
      const [seen] = viewOf(before, game);
      const future = after.terminated[game] ? 0 : Math.max(...valuesOf(viewOf(after, game)));
      const error = after.rewards[game] + DISCOUNT * future - dot(weights[move], seen);
      // Dividing by the observation's squared length lets one learning rate serve every task.
      const change = (LEARNING_RATE * error) / (1 + dot(seen, seen));
      for (let i = 0; i < size; i++) weights[move][i] += change * seen[i];
    }
    before = after;
  }
  return {
    name: 'linear-q',
    act: ({ observation, actionMask }) => bestMove([observation as ArrayLike<number>, actionMask]),
  };
}
