import { make } from 'pacman-gym';
import type { Agent } from 'pacman-gym/agents';
import { agentFromText } from '../agent-registry.js';
import type { Board } from '../board/board.js';
import { playForever } from '../board/demo.js';
import { startOf } from '../games.js';
import type { Run } from './run.js';
import { gameToTrain } from './settings.js';

/** Faster than a person plays, so that several games show within a short run. */
const SPEED = 2;
const RELOAD_EVERY_MS = 1500;

/** Shows a run's policy at play, and takes up its newer ones even in the middle of a game. */
export function previewRun(board: Board, run: Run, signal: AbortSignal): void {
  let loaded: { agent: Agent; from: string; at: number } | undefined;
  signal.addEventListener('abort', () => loaded?.agent.dispose?.());

  const act: Agent['act'] = async (turn) => {
    while (run.agent === undefined)
      await new Promise((resolve) => run.addEventListener('change', resolve, { once: true, signal }));
    if (!loaded || (loaded.from !== run.agent && performance.now() > loaded.at + RELOAD_EVERY_MS)) {
      const from = run.agent;
      const agent = await agentFromText(from, run.slot.name);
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
  const game = gameToTrain(run.settings);
  board.show(startOf(game));
  void playForever(board, { name: 'learner', act }, make(game.id, game.options), signal, SPEED);
}

function draw(probabilities: ArrayLike<number>, chance: number): number {
  const action = Array.from(probabilities).findIndex((probability) => (chance -= probability) < 0);
  return Math.max(action, 0);
}
