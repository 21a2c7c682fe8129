import { makeParallel, makeParallelVec } from '../../../env/index.js';
import { asText, idOf, randomActions, refusal } from '../helpers.js';

const GAMES = 3;
const part = (array, game) => array.slice((game * array.length) / GAMES, ((game + 1) * array.length) / GAMES);

test.each([
  ['Small', 'next-step', {}],
  ['Classic', 'same-step', { players: ['ghost_2', 'pacman'], observation: 'local', frameStack: 2 }],
  ['Duel', 'next-step', { players: ['ghost_4'], observation: 'vector', frameSkip: 3 }],
  ['Berkeley', 'same-step', { variants: [{ numGhosts: 1 }, { ghostRewards: { catch: 9 } }] }],
])('a batch of %s with the %s autoreset plays the games of makeParallel', (name, autoresetMode, given) => {
  const options = { ...given, maxSteps: 30 };
  const batch = makeParallelVec(idOf(name), GAMES, { ...options, autoresetMode });
  const singles = Array.from({ length: GAMES }, () => makeParallel(idOf(name), options));
  const { agents } = batch;
  expect(agents).toEqual(singles[0].agents);
  batch.reset({ seed: 5 });
  singles.forEach((single, game) => single.reset({ seed: 5 + game }));
  const isOver = singles.map(() => false);
  for (let turn = 0; turn < 100; turn++) {
    const actions = Object.fromEntries(agents.map((agent) => [agent, randomActions(agent + turn, GAMES)]));
    const step = batch.step(actions);
    singles.forEach((single, game) => {
      const moves = Object.fromEntries(agents.map((agent) => [agent, actions[agent][game]]));
      const one = isOver[game] ? single.reset() : single.step(moves);
      isOver[game] = Boolean(one.terminated?.[agents[0]] || one.truncated?.[agents[0]]);
      const restarted = isOver[game] && autoresetMode === 'same-step' ? single.reset() : null;
      isOver[game] &&= !restarted;
      for (const agent of agents) {
        const ours = [
          part(step.observations[agent], game),
          part(step.actionMasks[agent], game),
          step.rewards[agent][game],
          step.truncated[agent][game],
          step.infos[agent].score[game],
        ];
        const now = restarted ?? one;
        expect(asText(ours)).toBe(
          asText([
            now.observations[agent],
            single.actionMask(agent),
            one.rewards?.[agent] ?? 0,
            Number(one.truncated?.[agent] ?? 0),
            now.infos[agent].score,
          ]),
        );
        if (restarted)
          expect(asText(part(step.finalObservations[agent], game))).toBe(asText(one.observations[agent]));
      }
    });
  }
});

test('an agent that is left out takes the no-op, a mistake changes nothing, and a snapshot goes on', () => {
  const [one, other] = [0, 1].map(() => makeParallelVec(idOf('Small'), 2, { copy: true }));
  one.reset({ seed: 0 });
  const first = one.step({ pacman: [2, 3], ghost_0: [1, 4] });
  const kept = asText(first);
  other.restore(one.snapshot());
  expect(refusal(() => one.step({ pacman: [1, 1], ghost_0: [1, 5] }))).toMatch(
    /game 1 in the actions of ghost_0/,
  );
  expect(refusal(() => one.step({ ghost_0: [1] }))).toMatch(/2 games.*actions of ghost_0/);
  expect(refusal(() => one.step({ ghost_7: [1, 1] }))).toMatch(/Unknown agent "ghost_7"/);
  expect(refusal(() => one.step([1, 1]))).toMatch(/for each agent/);
  expect(asText(one.step({}))).toBe(asText(other.step({ pacman: [0, 0], ghost_0: [0, 0], ghost_1: [0, 0] })));
  expect(asText(first)).toBe(kept);
});
