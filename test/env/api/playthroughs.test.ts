// An id's games, observations and default rewards never change, so these files must not either.
// To record a new id's, run: RECORD=1 npx jest test/env/playthroughs
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { ACTION_NAMES, createRandom, describeEnv, envIds, make } from '../../../env/index.js';
import { MOVES, asText, hasEnded, moveToFood } from '../helpers.js';

const FOLDER = 'test/fixtures/playthroughs';
const SEEDS = [0, 'playthrough'];
const MAX_STEPS = 300;
const EVENTS = ['dotsEaten', 'powerPelletsEaten', 'ghostsEaten', 'fruitEaten', 'deaths', 'clears'];

const hashOf = (data: unknown) => createHash('sha256').update(asText(data)).digest('hex').slice(0, 16);

/** A line for each step of a player who mostly makes for the nearest dot, then a hash for each observation. */
function playThrough(id: string, seed: number | string): string[] {
  const env = make(id);
  const random = createRandom(seed);
  const lines = [`seed ${seed}, maze ${env.reset({ seed }).info.mazeId}`];
  const actions = [];
  for (let isOver = false; !isOver && actions.length < MAX_STEPS;) {
    const action = random() < 0.15 ? Math.floor(random() * 5) : MOVES.indexOf(moveToFood(env.state()));
    const step = env.step(action);
    const { pacman, ghosts } = env.state().details;
    const columns = [
      String(actions.push(action)).padStart(3),
      ACTION_NAMES[action].padEnd(5),
      `reward ${step.reward.toFixed(2)}`,
      `score ${step.info.score}`,
      `at ${pacman}`,
      ...ghosts.map(({ mode, position }) => `${mode} ${position}`),
      ...EVENTS.filter((event) => step.info[event] > 0),
    ];
    lines.push(columns.join('  '));
    isOver = hasEnded(step);
  }
  lines.push(`outcome: ${env.state().details.outcome}`, `replay hash: ${env.replay().hash}`);

  for (const observation of describeEnv(id).observations) {
    const viewer = make(id, { observation });
    const seen = [viewer.reset({ seed }), ...actions.map((action) => viewer.step(action))];
    lines.push(`${observation}: ${hashOf([viewer.observationSpace, seen.map((step) => step.observation)])}`);
  }
  return [...lines, ''];
}

test.each(envIds())('%s plays as recorded', (id) => {
  const { rewards, rules, maxSteps } = describeEnv(id).defaults;
  const lines = [
    id,
    JSON.stringify({ rewards, rules, maxSteps }),
    '',
    ...SEEDS.flatMap((seed) => playThrough(id, seed)),
  ];
  const file = `${FOLDER}/${id}.txt`;
  if (process.env.RECORD) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(file, lines.join('\n'));
  }
  expect(lines).toEqual(readFileSync(file, 'utf8').split(/\r?\n/));
});
