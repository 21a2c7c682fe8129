import fc from 'fast-check';
import { createRandom, describeEnv, envIds, make, type MazeOption } from '../../../env/index.js';
import { BUILT_IN_MAZES } from '../../../env/mazes/built-in.js';
import { SAMPLES } from './samples.js';

const ONE_ID_A_RULE_SET = [...new Map(envIds().map((id) => [describeEnv(id).ruleSet, id])).values()];

/** Plays at random, and checks that everyone is always on the board and can be drawn. */
function play(id: string, maze: MazeOption, steps: number) {
  const env = make(id, { maze, observation: { type: 'pixels', width: 16, height: 16 } });
  const random = createRandom(1000);
  env.reset({ seed: 1000 });
  for (let step = 0; step < steps; step++) {
    const { terminated, truncated } = env.step(Math.floor(random() * 5));
    const { maze, pacman, ghosts } = env.scene();
    const strays = [pacman, ...ghosts].filter(
      ({ x, y }) => !(x > -1 && x < maze.width && y > -1 && y < maze.height),
    );
    if (strays.length > 0) throw new Error(`Off the board at step ${step}: ${JSON.stringify(strays)}`);
    if (terminated || truncated) env.reset();
  }
  expect(env.render('ansi')).toContain('score');
  expect(env.render('rgb', { tileSize: 2 }).width).toBe(2 * env.scene().maze.width);
}

describe.each(ONE_ID_A_RULE_SET)('%s', (id) => {
  test('plays every built-in maze, and a maze of each format', () => {
    for (const maze of [...BUILT_IN_MAZES, ...Object.values(SAMPLES).map((text) => ({ text }))])
      play(id, maze, 60);
  });

  test('plays any scribble that loads', () => {
    const row = fc.string({ unit: fc.constantFrom(...'%%%   ..o-G'), minLength: 1, maxLength: 6 });
    const rows = fc.array(row, { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(rows, fc.nat(), fc.nat(), (drawn, place, column) => {
        const at = place % drawn.length;
        const withPacman = drawn.with(at, [...drawn[at]].toSpliced(column % 4, 0, 'P.%').join(''));
        play(id, { text: withPacman.join('\n') }, 40);
      }),
      { seed: 1980, numRuns: 60 },
    );
  });
});

test('patrol can be won against a ghost at full speed', () => {
  const env = make('PacMan-Patrol-v0', { difficulty: 'hard', observation: 'vector' });
  let { info } = env.reset({ seed: 1000 });
  // Each round is a breadth-first search for the nearest dot that he can eat and then outlive by a step.
  const survivesStep = (from: Uint8Array) =>
    [0, 1, 2, 3, 4].some((action) => (env.restore(from), env.step(action).info.deaths === 0));
  const eatNext = () => {
    const found = new Map([['start', env.snapshot()]]);
    for (const from of found.values()) {
      for (let action = 0; action < 5; action++) {
        env.restore(from);
        const { info } = env.step(action);
        if (info.deaths > 0) continue;
        const [snapshot, { pacman, blinky }] = [env.snapshot(), env.state()];
        if (info.cleared) return info;
        if (info.dotsEaten > 0 && survivesStep(snapshot)) return env.restore(snapshot).info;
        const key = [pacman.slice(0, 2), blinky].join();
        if (info.dotsEaten === 0 && !found.has(key)) found.set(key, snapshot);
      }
    }
    throw new Error('No dot can be reached alive.');
  };
  while (!info.cleared) info = eatNext();
  expect(info).toMatchObject({ score: 26, lives: 1 });
});
