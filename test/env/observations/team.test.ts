import { describeEnv, envIds, make, makeParallel, makeParallelVec } from '../../../env/index.js';
import { asText, randomActions, refusal } from '../helpers.js';

const RING = `
%%%%%%%%%%%
%...oP....%
%.%%%%%%%.%
%G.......G%
%%%%%%%%%%%`;

const nearness = (steps: number) => Math.fround(3 / (2 + steps));

function ring() {
  const env = makeParallel('PacMan-Berkeley-v0', { maze: { text: RING.trim() }, ghostObservation: 'team' });
  const { names } = env.observationSpace('ghost_0') as { names: string[] };
  const byName = ({ observations }) =>
    Object.fromEntries(names.map((name, at) => [name, observations.ghost_0[at]]));
  return { env, byName, start: byName(env.reset({ seed: 0 })) };
}

test('each way shows the territory that it leaves to Pac-Man', () => {
  const expected = {
    // Going up, the ghost meets him three tiles out, as its team-mate does on the other side.
    'up.room': 4 / 64,
    'up.leastRoom': 1,
    'up.reach': 2 / 16,
    'up.dots': 3 / 32,
    'up.pellet': 1,
    'up.cover': 0.5,
    'up.meeting': nearness(3),
    'up.steps': 5 / 40,
    // Going right, it cannot turn back, and leaves him its whole side of the ring.
    'right.room': 8 / 64,
    'right.leastRoom': 0,
    'right.reach': 6 / 16,
    'right.meeting': nearness(7),
    'right.steps': 7 / 40,
    'down.room': 0,
    hunters: 1 / 3,
    closerMates: 0,
    nearestMate: nearness(6),
    pacmanToPellet: 1,
    pelletsLeft: 1 / 4,
  };
  const rounded = Object.entries(expected).map(([name, value]) => [name, Math.fround(value)]);
  expect(ring().start).toMatchObject(Object.fromEntries(rounded));
});

test('a ghost with no choice gets only its features', () => {
  const { env, byName } = ring();
  const seen = byName(env.step({ pacman: 2, ghost_0: 1, ghost_1: 1 }));
  expect(seen['up.open']).toBe(1);
  expect(Object.values(seen).slice(30)).toEqual(new Array(43).fill(0));
});

test("it begins with the ghost's features, and leaves Pac-Man's observation as it is", () => {
  const [team, plain] = [{ ghostObservation: 'team', ghostFrameStack: 1, frameStack: 2 }, {}].map((options) =>
    makeParallel('PacMan-Classic-v0', options),
  );
  for (const env of [team, plain]) env.reset({ seed: 1 });
  for (const pacman of randomActions(1, 40)) {
    const [ours, theirs] = [team, plain].map(
      (env) => env.step({ pacman }).observations as Record<string, Float32Array>,
    );
    expect(asText([ours.ghost_1.slice(0, 30), ours.pacman.slice(62)])).toBe(
      asText([theirs.ghost_1, theirs.pacman]),
    );
  }
});

test.each(envIds().filter((id) => describeEnv(id).agents.length > 1))('%s stays in bounds', (id) => {
  const games = makeParallelVec(id, 2, { ghostObservation: 'team', maxSteps: 70 });
  games.reset({ seed: 0 });
  for (let step = 0; step < 100; step++) {
    const { ghost_0 } = games.step({ pacman: randomActions(step, 2) }).observations;
    expect(ghost_0.every((value) => value >= 0 && value <= 1)).toBe(true);
  }
});

test('Pac-Man cannot observe it', () => {
  expect(refusal(() => make('PacMan-Classic-v0', { observation: 'team' }))).toMatch(
    /Only ghosts.*ghostObservation/,
  );
});
