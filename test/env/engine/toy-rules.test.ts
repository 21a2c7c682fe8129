// A rule set is one file and one line in the catalog. This is such a file, and all the gym then works with it.
import { builtInAgent, evaluate, solve } from '../../../agents/index.js';
import { CATALOG } from '../../../env/config/catalog.js';
import { Direction } from '../../../env/engine/direction.js';
import { onwardChoices, playGhosts, roam, touch } from '../../../env/engine/ghosts.js';
import { MINDS } from '../../../env/engine/minds.js';
import {
  advance,
  clearLevel,
  eat,
  emptiedBoard,
  loseLife,
  placeActors,
  turnIfOpen,
} from '../../../env/engine/phases.js';
import { Event, Field, Mode } from '../../../env/engine/state.js';
import { describeEnv, make, makeParallel, makeVec, verifyReplay } from '../../../env/index.js';
import { play, refusal } from '../helpers.js';

/** Pac-Man takes several strides a tick, and eats where he lands. */
const hopper = {
  name: 'hopper',
  defaults: { lives: 1, levels: 1, startLevel: 1, dotScore: 3, powerPelletScore: 3, strides: 2 },
  limits: { strides: { min: 1, max: 3 } },
  minds: [MINDS.random],
  stopsOnNoOp: true,
  startRound: (game) => placeActors(game, Mode.Chase, Direction.None),
  tick(game, action) {
    if (turnIfOpen(game, action)) for (let stride = 0; stride < game.rules.strides; stride++) advance(game);
    const food = eat(game);
    if (emptiedBoard(game, food)) return food + clearLevel(game);
    const meetings = playGhosts(game, (_, ghost) => (roam(game, ghost), touch(game, ghost)));
    if (meetings & Event.Death) loseLife(game);
    return food + meetings;
  },
  ghostChoices: onwardChoices,
  digits: () => [{ at: Field.Heading, base: 4 }],
};

const ID = 'PacMan-Hopper-v0';
const maze = { text: '%%%%%%%\n%P . .%\n%%%%%%%\n%G    %\n%%%%%%%' };
CATALOG.add(ID, { summary: 'A toy.', ruleSet: hopper, defaults: { maze, rewards: 'score', maxSteps: 20 } });

test('it plays by its own rules, within its own limits', () => {
  const env = make(ID);
  env.reset({ seed: 0 });
  expect(play(env, 'RR')).toMatchObject({ terminated: true, info: { score: 6, cleared: true } });
  expect(verifyReplay(env.replay())).toEqual({ steps: 2, score: 6 });
  expect(refusal(() => make(ID, { rules: { strides: 4 } }))).toMatch(/rules.strides/);
});

test('every observation, picture and kind of env takes it', () => {
  const { observations, agents } = describeEnv(ID);
  expect(observations).toEqual(['features', 'vector', 'grid', 'local', 'pixels', 'discrete']);
  expect(makeParallel(ID).agents).toEqual(agents);
  for (const observation of observations) {
    const [env, envs] = [make(ID, { observation }), makeVec(ID, 2, { observation })];
    envs.reset({ seed: 0 });
    envs.step([0, 2]);
    const seen = env.restore(envs.snapshot(1)).observation;
    expect(seen).not.toEqual(env.reset({ seed: 1 }).observation);
    expect(env.render('ansi')).not.toBe(envs.render(1, 'ansi'));
  }
});

test('the planners and the solver play it', async () => {
  expect(solve(ID, { discount: 0.5 }).value).toBe(4.5);
  for (const agent of ['greedy', 'search'].map((name) => builtInAgent(name)))
    expect((await evaluate(agent, ID, { episodes: 2 })).episodes.map(({ score }) => score)).toEqual([6, 6]);
});
