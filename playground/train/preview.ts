import { make } from 'pacman-gym';
import type { Agent } from 'pacman-gym/agents';
import type { Board } from '../board/board.js';
import { playForever } from '../board/demo.js';
import { startOf } from '../games.js';
import type { Run } from './run.js';

/** Faster than a person plays, so that several games show within a short run. */
const SPEED = 2;
const RELOAD_EVERY_MS = 1500;

/** Shows a run's policy at play, and takes up its newer ones even in the middle of a game. */
export function previewRun(board: Board, run: Run, signal: AbortSignal): void {
  let loaded: { agent: Agent; from: Run['latest']; at: number } | undefined;
  signal.addEventListener('abort', () => loaded?.agent.dispose?.());

  const act: Agent['act'] = async (turn) => {
    while (!run.latest)
      await new Promise((resolve) => run.addEventListener('change', resolve, { once: true, signal }));
    if (!loaded || (loaded.from !== run.latest && performance.now() > loaded.at + RELOAD_EVERY_MS)) {
      const from = run.latest;
      const agent = await from.entry.load();
      if (signal.aborted) {
        agent.dispose?.();
        return 0;
      }
      loaded?.agent.dispose?.();
      loaded = { agent, from, at: performance.now() };
    }
    // In training it draws its moves. Always taking the likeliest would leave a young policy stuck in a corner.
    const probabilities = loaded.agent.explain?.(turn).probabilities;
    return probabilities ? draw(probabilities, turn.random()) : loaded.agent.act(turn);
  };
  board.show(startOf(run.game));
  void playForever(board, { name: 'learner', act }, make(run.game.id, run.game.options), signal, SPEED);
}

function draw(probabilities: ArrayLike<number>, chance: number): number {
  const action = Array.from(probabilities).findIndex((probability) => (chance -= probability) < 0);
  return Math.max(action, 0);
}
