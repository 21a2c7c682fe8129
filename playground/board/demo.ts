import type { Env } from 'pacman-gym';
import { type Agent, playEpisode } from 'pacman-gym/agents';
import { ticksPerSecond } from '../games.js';
import type { Board } from './board.js';
import { Clock } from './clock.js';
import { interpolate } from './scenes.js';

const REST_MS = 700;

/** Shows an agent playing one game after another, until `signal` aborts. */
export async function playForever(
  board: Board,
  agent: Agent,
  env: Env,
  signal: AbortSignal,
  speed = 1,
): Promise<never> {
  const clock = new Clock(signal);
  const stepMs = 1000 / (ticksPerSecond(env.id) * speed);
  for (let episode = 0; ; episode++) {
    const timeSteps = playEpisode(agent, env, `demo/${episode}`);
    await timeSteps.next();
    let from = env.scene();
    while (!(await timeSteps.next()).done) {
      const to = env.scene();
      await clock.animate(stepMs, (share) => board.show(interpolate(from, to, share)));
      from = to;
    }
    board.show(from);
    await clock.animate(REST_MS);
  }
}
