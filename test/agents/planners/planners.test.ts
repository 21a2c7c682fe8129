import { execFileSync } from 'node:child_process';
import { builtInAgent } from '../../../agents/built-in.js';
import { evaluate } from '../../../agents/evaluate.js';
import { forkedGame, GameFork } from '../../../agents/fork.js';
import { playEpisode, turnsOf } from '../../../agents/play.js';
import { cloneGame, tick } from '../../../env/engine/game.js';
import { envIds, make } from '../../../env/index.js';
import { stateOf } from '../../../env/engine/pacman-state.js';

const PLANNERS = ['expectimax', 'search'];
const BERKELEY = 'PacMan-Berkeley-v0';
const [RIGHT, LEFT] = [2, 3];

/** Whole games run from the build, where the engine is several times faster than under Jest. */
function evaluateBuilt(...args: string[]) {
  const printed = execFileSync(process.execPath, [
    'dist/cli/main.js',
    'eval',
    ...args,
    '--seed',
    'tests',
    '--json',
  ]);
  return JSON.parse(String(printed)).agents;
}

function firstMove(name: string, rows: string[], options = {}) {
  const env = make(BERKELEY, { maze: { text: rows.join('\n') }, ...options });
  const { observation } = env.reset({ seed: 0 });
  return builtInAgent(name).act(turnsOf(env)(observation));
}

describe('the future is hidden', () => {
  /** Where the ghosts go in a copy of a game, while Pac-Man stands still. */
  function ghostPaths(game) {
    return Array.from(
      { length: 8 },
      () => (tick(game, 0), stateOf(game).details.ghosts.map((ghost) => ghost.position)),
    ).join();
  }

  test("a turn's fork does not foretell the ghosts, as an exact copy would", () => {
    const env = make(BERKELEY);
    let foretold = 0;
    for (let seed = 0; seed < 30; seed++) {
      const { observation } = env.reset({ seed });
      const byFork = ghostPaths(forkedGame(turnsOf(env)(observation)));
      const byCopy = ghostPaths(cloneGame(env.game()));
      const real = Array.from(
        { length: 8 },
        () => (env.step(0), env.state().details.ghosts.map((ghost) => ghost.position)),
      );
      expect(byCopy).toBe(real.join());
      if (byFork === byCopy) foretold++;
    }
    expect(foretold).toBeLessThan(6);
  });

  test.each(PLANNERS)('%s gets the same fork and makes the same move, whatever is really to come', (name) => {
    const agent = builtInAgent(name);
    const [env, twin] = [make(BERKELEY), make(BERKELEY)];
    env.reset({ seed: 1 });
    let futuresThatDiffer = 0;
    for (let step = 0; step < 60; step++) {
      twin.restore(env.snapshot(), { seed: `another future ${step}` });
      if (ghostPaths(cloneGame(env.game())) !== ghostPaths(cloneGame(twin.game()))) futuresThatDiffer++;
      expect(twin.fork(step).state).toEqual(env.fork(step).state);
      const [ours, twins] = [env, twin].map((own) =>
        agent.act({ actionMask: own.actionMask(), fork: () => new GameFork(own.fork(step)) }),
      );
      expect(twins).toBe(ours);
      env.step(ours);
    }
    expect(futuresThatDiffer).toBeGreaterThan(30);
  });
});

describe('in a tight spot', () => {
  const ambush = ['%%%%%%%%%', '%.   P.G%', '%%%%%%%%%'];

  test('greedy walks into the ghost, and the planners do not', () => {
    expect(firstMove('greedy', ambush)).toBe(RIGHT);
    for (const name of PLANNERS) expect(firstMove(name, ambush)).toBe(LEFT);
  });

  test.each(PLANNERS)('%s takes a last dot beside a ghost, since the winning move is safe', (name) => {
    expect(firstMove(name, ['%%%%%%%', '%  P.G%', '%%%%%%%'])).toBe(RIGHT);
  });

  test('search passes up a dead end that would be shut behind it', () => {
    const rows = ['%%%%%%%%%%%%%%', '%.       %%%%%', '% %%%%%% %%%%%', '%     G P....%', '%%%%%%%%%%%%%%'];
    expect(firstMove('greedy', rows)).toBe(RIGHT);
    expect(firstMove('search', rows)).not.toBe(RIGHT);
  });
});

test.each(envIds())('the planners clear %s, and outscore random', (id) => {
  const [random, ...planners] = evaluateBuilt(
    'random',
    ...PLANNERS,
    '--env',
    id,
    '--episodes',
    '1',
    '--set',
    'maxSteps=1200',
  );
  for (const { score } of planners) expect(score.mean).toBeGreaterThanOrEqual(random.score.mean);
  expect(planners.map(({ clearRate }) => clearRate)).toEqual([1, 1]);
});

test('search hunts ghosts on Classic, and is seldom caught', () => {
  const [{ flawlessRate, score }] = evaluateBuilt('search', '--episodes', '5');
  expect(flawlessRate).toBeGreaterThanOrEqual(4 / 5);
  expect(score.mean).toBeGreaterThan(8000);
});

test('search eats the fruit of a late level, and ghosts in its short fright', async () => {
  const agent = builtInAgent('search');
  const env = make('PacMan-Arcade-v0', { rules: { startLevel: 11, levels: 1 } });
  const eaten = { fruitEaten: 0, ghostsEaten: 0 };
  for await (const { info } of playEpisode(agent, env, 'tests'))
    for (const key of Object.keys(eaten)) eaten[key] += info[key];
  expect(eaten.fruitEaten).toBe(2);
  expect(eaten.ghostsEaten).toBeGreaterThanOrEqual(4);
});

test.each(['greedy', ...PLANNERS])(
  '%s copes with a crowd of ghosts, and with food out of reach',
  async (name) => {
    const room = ['%P.      %.%', ...Array(4).fill('%        %%%'), ...Array(8).fill('%GGGGGGGG%%%')];
    const options = { maze: { text: ['%'.repeat(12), ...room, '%'.repeat(12)].join('\n') }, maxSteps: 3 };
    const { episodes } = await evaluate(builtInAgent(name), BERKELEY, { episodes: 1, options });
    expect(episodes[0]).toMatchObject({ steps: 3, truncated: true });
  },
);
