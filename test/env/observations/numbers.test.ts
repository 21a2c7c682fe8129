// The `vector` and `discrete` observations.
import { describeEnv, envIds, make, makeParallel } from '../../../env/index.js';
import { hasEnded, idOf, play, randomActions, refusal, start } from '../helpers.js';

describe('vector', () => {
  test('holds positions, headings, modes and timers, then a value for each dot', () => {
    const env = start('Classic', '%Po.  G.%\n%%%%%%%%%', {
      observation: 'vector',
      rules: { fruitTicks: 15 },
    });
    const values = [...play(env, 'R').observation];
    const { names } = env.observationSpace;
    const expected = {
      ...{ 'pacman.x': 2 / 9, 'pacman.y': 0, 'pacman.dx': 1, 'pacman.dy': 0, 'pacman.progress': 0 },
      ...{
        frightLeft: 45 / 50,
        phaseLeft: 52 / 150,
        fruitLeft: 15 / 75,
        lives: 3 / 5,
        level: 1 / 21,
        dotsLeft: 2 / 3,
      },
      ...{
        'ghost_0.x': 6 / 9,
        'ghost_0.y': 0,
        'ghost_0.dx': -1,
        'ghost_0.dy': 0,
        'ghost_0.progress': 50 / 90,
      },
      ...{ 'ghost_0.scatter': 0, 'ghost_0.frightened': 1, 'ghost_0.eaten': 0, 'ghost_0.waiting': 0 },
    };
    expect(names).toEqual(Object.keys(expected));
    expect(values).toEqual([...Object.values(expected), 0, 1, 1].map((value) => expect.closeTo(value, 6)));
  });

  test('tells a ghost which one it is', () => {
    const game = makeParallel('PacMan-Small-v0', { observation: 'vector' });
    const { names } = game.observationSpace('ghost_1');
    const values = game.reset().observations.ghost_1;
    expect(['ghost_0', 'ghost_1'].map((ghost) => values[names.indexOf(`${ghost}.isSelf`)])).toEqual([0, 1]);
  });
});

describe('discrete', () => {
  const MAZE = '%%%%%%\n%P.o %\n% %% %\n%.  G%\n%%%%%%';

  test.each([
    ['Berkeley', { frightTicks: 5 }],
    ['Kata', {}],
    ['Patrol', {}],
    ['Lonely', {}],
    ['Cells', {}],
  ])('under %s rules, games with one number look alike and go on alike', (name, rules) => {
    const env = make(idOf(name), { maze: { text: MAZE }, observation: 'discrete', rules, maxSteps: 1e6 });
    const look = () => {
      const { map, lives, details } = env.state();
      return JSON.stringify([map, lives, details.pacman, details.ghosts]);
    };
    const [looks, futures] = [new Map(), new Map()];
    const remember = (map, key, value) => {
      if (map.has(key) && map.get(key) !== value)
        throw new Error(`${key} was ${map.get(key)}, and now ${value}`);
      map.set(key, value);
    };
    let { observation } = env.reset({ seed: 0 });
    for (const action of randomActions(0, 1000)) {
      remember(looks, observation, look());
      env.restore(env.snapshot(), { seed: action });
      const step = env.step(action);
      remember(futures, `${observation} ${action}`, `${step.observation} ${step.reward}`);
      ({ observation } = hasEnded(step) ? env.reset() : step);
    }
    expect(looks.size).toBeGreaterThan(20);
    expect(futures.size).toBeLessThan(900);
  });

  test('is offered where the states can be numbered', () => {
    expect(envIds().filter((id) => describeEnv(id).observations.includes('discrete'))).toEqual([
      'PacMan-Tiny-v0',
      'PacMan-Cells-v0',
    ]);
  });

  test.each([
    ['Berkeley', {}, /more than 2,147,483,647/],
    ['Lonely', {}, /maze or variant changes between episodes/],
    ['Duel', { maze: 'tiny' }, /clocks and speeds of the duel rules/],
  ])('is refused for %s, with the reason', (name, options, reason) => {
    expect(refusal(() => make(idOf(name), { ...options, observation: 'discrete' }))).toMatch(reason);
  });
});
