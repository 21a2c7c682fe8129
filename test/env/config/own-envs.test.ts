import {
  describeEnv,
  envIds,
  make,
  makeParallel,
  makeVec,
  registerEnv,
  verifyReplay,
} from '../../../env/index.js';
import { asText, randomActions, refusal, rollout } from '../helpers.js';

const SMALL = 'PacMan-Small-v0';
const options = { numGhosts: 1, observation: 'vector', rules: { lives: 1 }, rewards: { death: -1 } };
registerEnv('Mine-v0', { base: SMALL, options });

const played = (env) => asText([env.reset({ seed: 3 }), rollout(env, randomActions(0, 200))]);

test('a registered id plays its base with its options', () => {
  expect(played(make('Mine-v0'))).toBe(played(make(SMALL, options)));
  expect(makeVec('Mine-v0', 2).observationSpace).toEqual(make(SMALL, options).observationSpace);
  expect(makeParallel('Mine-v0').agents).toEqual(['pacman', 'ghost_0']);
  expect(envIds()).toContain('Mine-v0');
  expect(describeEnv('Mine-v0').defaults).toMatchObject(options);
});

test("make's options go over the id's, and rules and rewards merge by name", () => {
  const env = make('Mine-v0', { numGhosts: 2, rules: { dotScore: 7 }, rewards: { dot: 1 } });
  const same = { ...options, numGhosts: 2, rules: { lives: 1, dotScore: 7 }, rewards: { death: -1, dot: 1 } };
  expect(played(env)).toBe(played(make(SMALL, same)));
  expect(verifyReplay(env.replay()).score).toBe(env.state().points);
});

test('an id may build on another, and a maze takes the place of its pool', () => {
  registerEnv('Few-v0', { base: 'PacMan-Procedural-v0', options: { mazeCount: 2, width: 15, height: 11 } });
  registerEnv('Few-v1', { base: 'Few-v0', options: { numGhosts: 0 } });
  expect(make('Few-v1').options).toEqual({ mazeCount: 2, width: 15, height: 11, numGhosts: 0 });
  expect(make('Few-v1', { maze: 'tiny' }).options).toEqual({ maze: 'tiny', numGhosts: 0 });
});

test.each([
  ['Mine', { base: SMALL }, /Bad env id.*"Mine-v0"/],
  [SMALL, { base: SMALL }, /built-in env id/],
  ['Bad-v0', { base: 'PacMan-Smal-v0' }, /Did you mean "PacMan-Small-v0"/],
  ['Bad-v0', { base: SMALL, option: {} }, /Did you mean "options"/],
  ['Bad-v0', { base: SMALL, options: { numGhosts: 9 } }, /numGhosts is 9/],
  ['Bad-v0', { base: SMALL, options: { observation: 'sonar' } }, /observation "sonar"/],
])('%s with %j is refused', (id, definition, message) => {
  expect(refusal(() => registerEnv(id, definition))).toMatch(message);
  expect(envIds()).not.toContain('Bad-v0');
});

test.each([
  [{ envId: 'Theirs-v0' }, /env id "Theirs-v0".*--import FILE/],
  [{ options: { observation: 'theirs' } }, /observation "theirs".*--import FILE/],
  [{ options: { ghostMinds: 'theirs' } }, /ghost mind "theirs".*--import FILE/],
])('a replay with %j says which part to load, and how', (change, message) => {
  const env = make(SMALL);
  env.reset({ seed: 0 });
  expect(refusal(() => verifyReplay({ ...env.replay(), ...change }))).toMatch(message);
});
