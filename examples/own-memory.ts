// An agent with memory: it counts its visits to each tile, and explores towards the least visited.
import { type Agent, evaluate, loadAgent } from 'pacman-gym/agents';

/** Up, right, left and down. */
const MOVES = [
  { action: 1, dx: 0, dy: -1 },
  { action: 2, dx: 1, dy: 0 },
  { action: 3, dx: -1, dy: 0 },
  { action: 4, dx: 0, dy: 1 },
];

const explorer: Agent<Map<string, number>> = {
  name: 'explorer',
  // Each episode gets a map of its own, so games that are played side by side never mix.
  initialState: () => new Map(),
  act({ state: visits, actionMask, fork }) {
    const [x, y] = fork().state().pacman;
    const visitsAfter = ({ dx, dy }: { dx: number; dy: number }): number =>
      visits.get(`${x + dx},${y + dy}`) ?? 0;
    visits.set(`${x},${y}`, visitsAfter({ dx: 0, dy: 0 }) + 1);
    const open = MOVES.filter(({ action }) => actionMask[action]);
    return open.reduce((best, move) => (visitsAfter(move) < visitsAfter(best) ? move : best)).action;
  },
};

for (const agent of [explorer, await loadAgent('random')]) {
  const { clearRate } = await evaluate(agent, 'PacMan-Berkeley-v0', {
    episodes: 5,
    options: { numGhosts: 0, maxSteps: 600 },
  });
  console.log(`${agent.name} clears ${100 * clearRate}% of games with no ghosts`);
}
