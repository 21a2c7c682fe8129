import assert from 'node:assert/strict';
import { describeEnv, make, makeParallel, verifyReplay } from '../../../env/index.js';
import { RULE_SETS, asText, hasEnded, idOf, randomActions, rollout, start } from '../helpers.js';
import { forAllGames } from '../random-games.js';

/** Long games, so that deaths and refills happen in them. */
const endless = (name: string) => ({
  levels: 0,
  ...(describeEnv(idOf(name)).defaults.rules.lives > 0 && { lives: 4 }),
});
const RULES = Object.fromEntries(RULE_SETS.map((name) => [name, endless(name)]));

/** What a step's events are worth by the rules. `level` is the one that the step began on. */
const WORTH = {
  Classic: (info, level) =>
    10 * info.dotsEaten +
    50 * info.powerPelletsEaten +
    info.fruitEaten * ([100, 300, 500, 500, 700, 700, 1000, 1000, 2000, 2000, 3000, 3000][level - 1] ?? 5000),
  Kata: (info) => info.dotsEaten + info.powerPelletsEaten + 10 * info.ghostsEaten,
  Duel: (info) => info.dotsEaten + info.powerPelletsEaten + 20 * info.ghostsEaten,
  Lonely: (info) => info.dotsEaten + info.powerPelletsEaten,
  Patrol: (info) => info.dotsEaten + info.powerPelletsEaten,
  Cells: (info) => info.dotsEaten + 5 * info.powerPelletsEaten,
  Berkeley: (info) => 10 * info.dotsEaten + 200 * info.ghostsEaten + 500 * info.clears - 1,
};

const count = ({ map }, cell: number) => map[2].flat().filter((each) => each === cell).length;

function checkPlaces({ map: [, , rows], pacman: [x, y], doors, details }) {
  assert.ok(rows[y][x] > 0, 'Pac-Man is in a wall');
  const isOpen = (column, row) =>
    rows[row]?.[column] > 0 || doors.some((door) => String(door) === `${column},${row}`);
  for (const [atX, atY] of [details.pacman, ...details.ghosts.map(({ position }) => position)]) {
    assert.ok(
      isOpen(Math.floor(atX), Math.floor(atY)) && isOpen(Math.ceil(atX), Math.ceil(atY)),
      `${atX},${atY} is in a wall`,
    );
  }
}

/** Plays until the end, checking each step against the one before. */
function checkInvariants(name: string, env, actions: number[]) {
  const full = env.state();
  let before = full;
  let chain = 0;
  for (const action of actions) {
    const step = env.step(action);
    const { info } = step;
    const now = env.state();
    checkPlaces(now);

    const left = [count(before, 2) - info.dotsEaten, count(before, 3) - info.powerPelletsEaten];
    const needed = ([dots, pellets]) => dots + (['Duel', 'Berkeley'].includes(name) ? 0 : pellets);
    assert.deepEqual([count(now, 2), count(now, 3)], info.clears ? [count(full, 2), count(full, 3)] : left);
    assert.equal(info.dotsLeft, needed([count(now, 2), count(now, 3)]));
    assert.equal(info.clears, Number(needed(left) === 0));

    let points = before.points + WORTH[name](info, before.level);
    if (info.powerPelletsEaten && name === 'Classic' && before.level !== 17 && before.level < 19) chain = 0;
    for (let ghost = 0; name === 'Classic' && ghost < info.ghostsEaten; ghost++)
      points += 200 * 2 ** Math.min(chain++, 3);
    if (name === 'Berkeley')
      points -= 500 * (now.ghostCount.total - before.ghostCount.total - info.ghostsEaten);
    assert.equal(info.score, name === 'Kata' && info.lives === 0 ? 0 : points);
    const extraLives = Number(name === 'Classic' && before.points < 10_000 && points >= 10_000);
    assert.equal(info.lives, before.lives - info.deaths + extraLives);
    if (hasEnded(step)) return;
    before = now;
  }
}

forAllGames(
  'nobody is in a wall, dots are conserved, and the score equals its events',
  25,
  (name, { text, seed, actions }) => {
    const env = make(idOf(name), { maze: { text }, rules: RULES[name] });
    env.reset({ seed });
    checkInvariants(name, env, actions);
  },
);

forAllGames('a restored game has the same observation and future', 20, (name, { text, seed, actions }) => {
  const observation = (['features', 'vector', 'grid', 'local'] as const)[seed % 4];
  const [env, other] = [0, 1].map(() =>
    make(idOf(name), { maze: { text }, rules: RULES[name], observation }),
  );
  env.reset({ seed });
  other.restore(env.snapshot());
  for (const action of actions) {
    const [step, again] = [env.step(action), other.step(action)];
    assert.equal(asText(again), asText(step));
    assert.equal(asText(other.restore(env.snapshot()).observation), asText(step.observation));
    if (hasEnded(step)) return;
  }
});

forAllGames('steered ghosts stay on the floor, and the game replays', 8, (name, { text, seed, actions }) => {
  const game = makeParallel(idOf(name), { maze: { text }, rules: RULES[name] });
  game.reset({ seed });
  for (const [turn] of actions.slice(0, 20).entries()) {
    const moves = game.agents.map((agent, index) => [agent, actions[(turn + 7 * index) % actions.length]]);
    const { terminated, observations } = game.step(Object.fromEntries(moves));
    checkPlaces(game.state());
    assert.ok(
      Object.values(observations).every((values) => values.every((value) => value >= 0 && value <= 1)),
    );
    if (terminated.pacman) break;
  }
  assert.equal(verifyReplay(game.replay()).score, game.state().points);
});

forAllGames('a state starts a game in that state', 10, (name, { text, seed, actions }) => {
  const env = make(idOf(name), { maze: { text }, rules: RULES[name] });
  env.reset({ seed });
  if (rollout(env, actions.slice(0, 8)).some(hasEnded)) return;
  const state = env.state();
  // One env knows the maze, and the other does not.
  for (const other of [env, make(idOf(name))]) {
    other.reset({ seed, state });
    assert.equal(
      JSON.stringify({ ...other.state(), details: null }),
      JSON.stringify({ ...state, details: null }),
    );
    rollout(other, actions);
    checkPlaces(other.state());
  }
});

describe.each(RULE_SETS)('under %s rules', (name) => {
  test.each([
    ['one column', '%\nP\n.\no\nG\n.\n%'],
    ['one row with no end', '.P.o%G.'],
    ['two columns', 'P.\n.o\n%G'],
    ['no ghosts', '%%%%%\n%P.o%\n%%%%%'],
    ['a walled-in ghost', '%%%%%%%\n%P.o%G%\n%%%%%%%'],
    ['a walled-in Pac-Man', '%%%%%%%\n%P%.oG%\n%%%%%%%'],
    ['a house behind two doors', '%%%%%%%%%\n%Po.-G-G%\n%%%%%%%%%'],
    ['a door that is no house', '%%%%%\n%P-.%\n%.Go%\n%%%%%'],
    ['64 ghosts', ['%Po.........%', ...Array(8).fill('%...GGGGGGGG%')].join('\n')],
  ])('a maze with %s plays', (_, drawing) => {
    for (const observation of [
      { type: 'features', extended: true },
      'vector',
      'grid',
      'pixels',
      { type: 'local', lineOfSight: true },
    ] as const) {
      checkInvariants(
        name,
        start(name, drawing, { rules: RULES[name], observation }),
        randomActions(name, 15),
      );
    }
  });

  test.each(['classic', 'duel-2', 'cells-big'])('the built-in maze %s plays', (maze) => {
    checkInvariants(name, start(name, null, { maze, rules: RULES[name] }), randomActions(maze, 60));
  });
});
