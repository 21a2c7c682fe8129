// What must hold for every id with every observation.
import { describeEnv, envIds, make, makeParallel, makeVec } from '../../../env/index.js';
import { asText, hasEnded, moveTowards, play, randomActions, rollout } from '../helpers.js';

const WITHOUT_CHANCE = ['PacMan-Patrol-v0', 'PacMan-Cells-v0'];
const GAMES = 3;
const MAX_STEPS = 14;

function isInside(space, observation) {
  if (space.type === 'discrete')
    return Number.isInteger(observation) && observation >= 0 && observation < space.n;
  return (
    observation.constructor.name.toLowerCase() === `${space.dtype}array` &&
    observation.length === space.shape.reduce((size, side) => size * side) &&
    observation.every((value) => value >= space.low && value <= space.high)
  );
}

/** One game's share of a batch's arrays, in the form that a single env gives. */
function shareOf(observations, infos, slot: number, isDiscrete: boolean) {
  const size = observations.length / GAMES;
  const info = Object.fromEntries(Object.entries(infos).map(([key, values]) => [key, values[slot]]));
  return {
    observation: isDiscrete ? observations[slot] : observations.subarray(slot * size, (slot + 1) * size),
    info: { ...info, cleared: info.cleared === 1 },
  };
}

describe.each(envIds())('%s', (id) => {
  const { observations, defaults, agents } = describeEnv(id);

  test('different seeds give different games just where there is chance', () => {
    const env = make(id);
    // The duel has no chance until its ghosts are scared, so this player makes for power pellets.
    const gameOf = (seed) => {
      const steps = [env.reset({ seed })];
      while (steps.length < 60 && !hasEnded(steps.at(-1))) {
        const state = env.state();
        steps.push(
          play(
            env,
            moveTowards(state, (x, y) => state.map[2][y][x] === 3),
          ),
        );
      }
      return asText(steps);
    };
    const games = [0, 1, 2].map(gameOf);
    expect(new Set(games).size > 1).toBe(!WITHOUT_CHANCE.includes(id));
  });

  test('the defaults that describeEnv lists are the ones in force', () => {
    const [plain, explicit] = [make(id), make(id, defaults)].map((env) =>
      asText([env.reset({ seed: 0 }), rollout(env, randomActions(0, 200)), env.maxSteps]),
    );
    expect(explicit).toBe(plain);
  });

  test('no default reward makes dying early pay', () => {
    const { rewards } = defaults;
    expect(
      rewards === 'score' || (rewards.step >= 0 && rewards.death < 0 && rewards.dot > 0 && rewards.ghost > 0),
    ).toBe(true);
  });

  describe.each(observations)('%s', (observation) => {
    const isDiscrete = observation === 'discrete';

    test('stays inside its space, and one seed gives one game', () => {
      const [first, second] = [make(id, { observation }), make(id, { observation })];
      second.reset({ seed: 'another game first' });
      rollout(second, randomActions(1, 20));
      const [steps, again] = [first, second].map((env) => [
        env.reset({ seed: 7 }),
        ...rollout(env, randomActions(0, 50)),
      ]);
      expect(steps.filter((step) => !isInside(first.observationSpace, step.observation))).toHaveLength(0);
      expect(new Set(steps.map((step) => asText(step.observation))).size).toBeGreaterThan(1);
      expect(asText(again)).toBe(asText(steps));
    });

    test.each(['next-step', 'same-step', 'disabled'] as const)(
      'a %s batch equals single envs',
      (autoresetMode) => {
        const options = { observation, maxSteps: MAX_STEPS, frameSkip: 3, frameStack: isDiscrete ? 1 : 2 };
        const batch = makeVec(id, GAMES, { ...options, autoresetMode });
        const singles = Array.from({ length: GAMES }, () => make(id, options));
        const afresh = (first) => ({ ...first, reward: 0, terminated: false, truncated: false });
        const expectSame = (results, steps) =>
          steps.forEach(({ observation, info, reward, terminated, truncated }, slot) => {
            const outcome = [
              results.rewards[slot],
              results.terminated[slot] === 1,
              results.truncated[slot] === 1,
            ];
            const mask = results.actionMasks.subarray(5 * slot, 5 * slot + 5);
            expect(
              asText([shareOf(results.observations, results.infos, slot, isDiscrete), outcome, mask]),
            ).toBe(
              asText([{ observation, info }, [reward, terminated, truncated], singles[slot].actionMask()]),
            );
          });

        let steps = singles.map((env, slot) => afresh(env.reset({ seed: 5 + slot })));
        expectSame(batch.reset({ seed: 5 }), steps);
        for (let turn = 0; turn < 2 * MAX_STEPS + 4; turn++) {
          const actions = randomActions(turn, GAMES);
          const results = batch.step(actions);
          steps = singles.map((env, slot) => {
            if (autoresetMode === 'next-step' && hasEnded(steps[slot])) return afresh(env.reset());
            const step = env.step(actions[slot]);
            if (autoresetMode !== 'same-step' || !hasEnded(step)) return step;
            const final = shareOf(results.finalObservations, results.finalInfos, slot, isDiscrete);
            expect(asText(final)).toBe(asText({ observation: step.observation, info: step.info }));
            return { ...step, ...env.reset() };
          });
          expectSame(results, steps);
          if (autoresetMode !== 'disabled' || !steps.some(hasEnded)) continue;
          const mask = steps.map(hasEnded);
          steps = steps.map((step, slot) => (mask[slot] ? afresh(singles[slot].reset()) : step));
          expectSame(batch.reset({ mask }), steps);
        }
      },
    );

    test('a snapshot is exact in another env, with sticky actions and a frame stack', () => {
      const options = { observation, stickyActions: 0.5, frameStack: isDiscrete ? 1 : 3 };
      const [env, other] = [make(id, options), make(id, options)];
      env.reset({ seed: 1 });
      const { observation: seen, info } = rollout(env, [3, 3, 2]).at(-1);
      const restored = other.restore(env.snapshot());
      expect(asText([restored.observation, restored.info.score, other.actionMask()])).toBe(
        asText([seen, info.score, env.actionMask()]),
      );
      const future = (game) => asText([rollout(game, randomActions(2, 30)), game.reset(), game.step(1)]);
      expect(future(other)).toBe(future(env));
    });

    test('every agent of a parallel game stays inside its space', () => {
      const game = makeParallel(id, { observation });
      expect(game.agents).toEqual(agents);
      const steps = [game.reset({ seed: 0 }), game.step({ pacman: 3 }), game.step({ pacman: 2 })];
      const strays = agents.filter((agent) =>
        steps.some((step) => !isInside(game.observationSpace(agent), step.observations[agent])),
      );
      expect(strays).toEqual([]);
    });
  });
});
