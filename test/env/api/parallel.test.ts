import { make, makeParallel, makeVec, registerGhostMind } from '../../../env/index.js';
import { CROSSING, evenly, oddsOfHeadings } from '../engine/odds.js';
import { asText, change, ghostOf, idOf, randomActions, refusal, rollout, start } from '../helpers.js';

function together(name: string, text: string, options = {}) {
  const game = makeParallel(idOf(name), { maze: { text }, ...options });
  game.reset({ seed: 0 });
  return game;
}

describe('makeParallel', () => {
  test.each([
    ['Small', {}, 'pacman ghost_0 ghost_1'],
    ['Small', { players: ['ghost_1', 'pacman'] }, 'pacman ghost_1'],
    ['Small', { players: ['ghost_0'] }, 'ghost_0'],
    ['Cells', {}, 'pacman'],
    ['Duel', {}, 'pacman ghost_0 ghost_1 ghost_2 ghost_3 ghost_4'],
    ['Duel', { numGhosts: 0 }, 'pacman ghost_0'],
    ['Duel', { rules: { secondPlayer: false } }, 'pacman ghost_0 ghost_1 ghost_2 ghost_3'],
    ['Duel', { numGhosts: 1, ghostMinds: ['random', 'blinky'] }, 'pacman ghost_0 ghost_1'],
  ])('of %s with %j has the agents %s', (name, options, agents) => {
    const game = makeParallel(idOf(name), options);
    game.reset();
    expect(game.agents.join(' ')).toBe(agents);
    expect(Object.values(game.step({})).map((byAgent) => Object.keys(byAgent).join(' '))).toEqual(
      Array(5).fill(agents),
    );
  });

  test('with idle ghosts is the single game', () => {
    const [game, env] = [makeParallel('PacMan-Small-v0'), start('Small')];
    game.reset({ seed: 0 });
    const actions = randomActions(0, 100);
    for (const [turn, { observation, reward, info }] of rollout(env, actions).entries()) {
      const { observations, rewards, infos } = game.step({ pacman: actions[turn], ghost_0: 0 });
      expect(asText([observations.pacman, rewards.pacman, infos.ghost_1])).toBe(
        asText([observation, reward, info]),
      );
    }
  });

  // Left to itself, this ghost goes up.
  test.each([
    ['a legal action', 4, 'down'],
    ['no action', undefined, 'up'],
    ['the no-op', 0, 'up'],
    ['the way back', 2, 'up'],
  ])('a ghost facing left with %s', (_, action, heading) => {
    const game = together('Kata', CROSSING);
    expect(game.actionMask('ghost_0').join('')).toBe('11011');
    game.step(action === undefined ? {} : { ghost_0: action });
    expect(ghostOf(game).heading).toBe(heading);
  });

  test('a ghost that waits in the house, or is eyes, has only the no-op', () => {
    const game = together('Classic', '%oP1  %\n%%%%-%%\n%.%23 %\n%%%%%%%', { rules: { ghostSpeed: 0 } });
    expect(['ghost_0', 'ghost_2'].map((agent) => game.actionMask(agent).join(''))).toEqual([
      '10010',
      '10000',
    ]);
    for (const pacman of [3, 2, 2]) game.step({ pacman });
    expect([ghostOf(game).mode, game.actionMask('ghost_0').join('')]).toEqual(['eaten', '10000']);
  });

  const ghostRewards = { catch: 1, assist: 10, eaten: 100, dot: 1000, clear: 10_000, step: 0.5 };
  test.each([
    ['a catch', '%PG %G%.%', {}, [1.5, 10.5]],
    ['being eaten', '%PG %G%.%', { state: 'super', superTime: 5 }, [100.5, 0.5]],
    ['the last dot', '%P.%G%G%', {}, [11_000.5, 11_000.5]],
  ])('ghosts are rewarded for %s', (_, text, fields, expected) => {
    const { rewards } = change(together('Kata', text, { ghostRewards }), fields).step({ pacman: 2 });
    expect([rewards.ghost_0, rewards.ghost_1]).toEqual(expected);
  });

  test('all agents end together, and not before', () => {
    const game = together('Kata', '%PG.%');
    const ends = [0, 1, 2].map(() => Object.values(game.step({ pacman: 2 }).terminated));
    expect(ends).toEqual([
      [false, false],
      [false, false],
      [true, true],
    ]);
    expect(together('Kata', '%P%G.%', { maxSteps: 1 }).step({}).truncated).toEqual({
      pacman: true,
      ghost_0: true,
    });
  });

  test("a snapshot holds every agent's frame stack", () => {
    const [game, other] = [0, 1].map(() => makeParallel('PacMan-Small-v0', { frameStack: 3 }));
    game.reset();
    game.step({ pacman: 3 });
    const { observations } = game.step({ pacman: 3 });
    expect(asText(other.restore(game.snapshot()).observations)).toBe(asText(observations));
  });

  test('a ghost that one maze of a list lacks sees nothing, and earns nothing', () => {
    const game = makeParallel('PacMan-Classic-v0', { maze: ['small', 'tiny'] });
    game.reset({ mazeId: 1 });
    const { observations, rewards } = game.step({ ghost_1: 1 });
    expect([
      observations.ghost_1.some(Boolean),
      rewards.ghost_1,
      game.actionMask('ghost_1').join(''),
    ]).toEqual([false, 0, '10000']);
  });
});

describe('registerGhostMind', () => {
  test('adds a mind that sees the game, and steers', () => {
    const views = [];
    registerGhostMind('watcher', (view) => {
      views.push({ ...view, steps: view.choices.map(view.stepsToPacman), lives: view.state().lives });
      return 'right';
    });
    const env = start('Berkeley', '%P  G  .%', { ghostMinds: 'watcher' });
    env.step(2);
    expect(views).toMatchObject([
      {
        index: 0,
        x: 4,
        y: 0,
        mode: 'chase',
        pacman: { x: 2, y: 0, heading: 'right' },
        choices: ['right', 'left'],
        steps: [3, 1],
        lives: 1,
      },
    ]);
    expect(ghostOf(env).position).toEqual([5, 0]);
  });

  test("draws on the game's own chance, so batches and planners stay exact", () => {
    registerGhostMind('dice', ({ choices, pick }) => pick(choices));
    expect(oddsOfHeadings(start('Berkeley', CROSSING, { ghostMinds: 'dice' }))).toEqual(
      evenly('up', 'right', 'left', 'down'),
    );
    const [env, envs] = [
      start('Small', null, { ghostMinds: 'dice' }),
      makeVec('PacMan-Small-v0', 1, { ghostMinds: 'dice' }),
    ];
    envs.reset({ seed: 0 });
    rollout(env, Array(20).fill(0)).forEach(() => envs.step([0]));
    expect(envs.state(0)).toEqual(env.state());
  });

  test('is told that a Pac-Man out of reach is infinitely far', () => {
    const steps = [];
    registerGhostMind('hopeless', ({ choices, stepsToPacman }) => {
      steps.push(stepsToPacman(choices[0]));
      return choices[0];
    });
    start('Berkeley', '%P.% G %', { ghostMinds: 'hopeless' }).step(0);
    expect(steps).toEqual([Infinity]);
  });

  test('refuses a built-in name, and what is no function', () => {
    expect(refusal(() => registerGhostMind('blinky', () => 'up'))).toMatch(/built-in.*another name/);
    expect(refusal(() => registerGhostMind('mine', 'up'))).toMatch(/a name, and a function/);
  });

  test('an answer that is no choice is an error, after which the env needs a reset', () => {
    registerGhostMind('stubborn', () => 'up');
    const env = make('PacMan-Berkeley-v0', { maze: { text: '%P G .%' }, ghostMinds: 'stubborn' });
    env.reset();
    expect(refusal(() => env.step(0))).toMatch(/"stubborn" returned "up".*right, left/);
    expect(refusal(() => env.step(0))).toMatch(/Call reset\(\) first/);
  });
});
