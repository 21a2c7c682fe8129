import { type EnvOptions, PacmanGymError, createRandom, make } from '../../env/index.js';

export const RULE_SETS = ['Classic', 'Kata', 'Duel', 'Lonely', 'Patrol', 'Cells', 'Berkeley'];
export const idOf = (name: string) => `PacMan-${name}-v0`;

/** Moves are written as text, with a dot for the no-op. */
export const MOVES = '.URLD';
export const STEPS = { up: [0, -1], right: [1, 0], left: [-1, 0], down: [0, 1] };

/** A game that has been reset, on a drawing or else on the id's own maze. */
export function start(name: string, drawing: string | null = null, options: EnvOptions = {}) {
  const env = make(idOf(name), { ...(drawing && { maze: { text: drawing } }), ...options });
  env.reset({ seed: 0 });
  return env;
}

/** Starts the game again from its present state with some fields changed. */
export function change(env, fields: object, seed = 0) {
  env.reset({ seed, state: { ...env.state(), ...fields } });
  return env;
}

/** Plays the moves, and returns the last step. */
export const play = (env, moves: string) => [...moves].map((move) => env.step(MOVES.indexOf(move))).at(-1);

/** What `read` sees in the state after each move. */
export const track = (env, moves: string, read) =>
  [...moves].map((move) => read(play(env, move) && env.state()));

export const wait = (ticks: number) => '.'.repeat(ticks);
export const ghostOf = (env, index = 0) => env.state().details.ghosts[index];
export const placeOf = (env) => env.state().details.pacman;
export const hasEnded = (step) => step.terminated || step.truncated;

/** `['a', 'a', 'b']` as `[['a', 2], ['b', 1]]`. */
export function runsOf(values: unknown[]) {
  const runs = [];
  for (const value of values) {
    if (runs.at(-1)?.[0] === value) runs.at(-1)[1]++;
    else runs.push([value, 1]);
  }
  return runs;
}

export function randomActions(seed: number | string, count: number): number[] {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => Math.floor(random() * 5));
}

/** Each step of these actions, until the episode ends. */
export function rollout(env, actions: number[]) {
  const steps = [];
  for (const action of actions) {
    steps.push(env.step(action));
    if (hasEnded(steps.at(-1))) break;
  }
  return steps;
}

/** Results as text. Jest compares long typed arrays slowly, and strings quickly. */
export const asText = (results: unknown) =>
  JSON.stringify(results, (_, value) =>
    ArrayBuffer.isView(value)
      ? Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64')
      : value,
  );

/** The message of the `PacmanGymError` that `act` throws. */
export function refusal(act: () => unknown): string {
  try {
    act();
  } catch (error) {
    if (error instanceof PacmanGymError) return error.message;
    throw error;
  }
  throw new Error('It was not refused.');
}

/** The first move of a shortest path to a goal, not through tunnels, or the no-op if there is none. */
export function moveTowards(
  state,
  isGoal: (x: number, y: number) => boolean,
  isBarred?: (x: number, y: number) => boolean,
) {
  const [width, , rows] = state.map;
  const [startX, startY] = state.pacman;
  const seen = new Set([startY * width + startX]);
  const queue = [{ x: startX, y: startY, first: '' }];
  for (const from of queue) {
    for (const [index, [dx, dy]] of Object.values(STEPS).entries()) {
      const [x, y, first] = [from.x + dx, from.y + dy, from.first || MOVES[index + 1]];
      if (!rows[y]?.[x] || seen.has(y * width + x)) continue;
      if (isGoal(x, y)) return first;
      seen.add(y * width + x);
      if (!isBarred?.(x, y)) queue.push({ x, y, first });
    }
  }
  return '.';
}

export const moveToFood = (state) => moveTowards(state, (x, y) => state.map[2][y][x] > 1);

/** The state's map with only its last `count` dots and power pellets. */
export function mapWithDots({ map: [width, height, rows] }, count: number) {
  let spare = rows.flat().filter((cell) => cell > 1).length - count;
  return [width, height, rows.map((row) => row.map((cell) => (cell > 1 && spare-- > 0 ? 1 : cell)))];
}
