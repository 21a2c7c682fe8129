// The page of one env id. Every figure on it is asked of the code.
import { ACTION_NAMES, describeEnv, type EnvDescription, make, type Space } from '../../env/index.js';
import { code, fenced, page, table } from './markdown.js';

const RIGHT = ACTION_NAMES.indexOf('right');

export function envPage(id: string): string {
  const description = describeEnv(id);
  const { summary, ruleSet, agents } = description;
  return page(
    `# ${id}`,
    `${summary} It follows the [${code(ruleSet)} rules](../rules.md#${ruleSet}).`,
    `![The start of a game](${id}.png)`,
    '## Usage',
    fenced('ts', "import { make } from 'pacman-gym';", '', `const env = make('${id}');`),
    fenced('python', 'import gymnasium as gym, pacman_gym', '', `env = gym.make("${id}")`),
    fenced('sh', `npx --no-install pacman-gym watch greedy --env ${id}`),
    agents.length > 1 &&
      `With [ghosts as agents](../api.md#ghosts-as-agents), the agents are ${agents.map(code).join(', ')}.`,
    '## Actions',
    actionTable(id),
    '## Observations',
    `The ${code('observation')} option picks one of these. [Observations](../observations.md) says what each holds.`,
    observationTable(description),
    '## Rewards',
    ...rewardBlocks(description),
    '## Episode end',
    endTable(description),
    '## Defaults',
    ...defaultBlocks(description),
  );
}

function actionTable(id: string): string {
  const env = make(id, { maze: { text: '%%%%%%%%\n%P   ..%\n%%%%%%%%' } });
  env.reset({ seed: 0 });
  const [afterMove, afterNoop] = [RIGHT, 0].map((action) => (env.step(action), env.scene().pacman.x));
  const noop = afterMove === afterNoop ? 'Stand still' : 'Keep going';
  return table(
    ['Action', 'Name', 'Meaning'],
    ACTION_NAMES.map((name, action) => [action, code(name), action === 0 ? noop : `Go ${name}`]),
  );
}

function observationTable({ id, observations, defaults }: EnvDescription): string {
  const describe = (space: Space): string[] =>
    space.type === 'discrete'
      ? ['integer', 'one number', `0 to ${space.n - 1}`]
      : [space.dtype, space.shape.join(' x '), `${space.low} to ${space.high}`];
  return table(
    [code('observation'), 'Type', 'Shape', 'Range'],
    observations.map((observation) => [
      code(observation) + (observation === defaults.observation ? ' (default)' : ''),
      ...describe(make(id, { observation }).observationSpace),
    ]),
  );
}

function rewardBlocks({ defaults: { rewards = {}, rules = {} } }: EnvDescription): string[] {
  if (rewards !== 'score') {
    const weights = Object.entries(rewards).map(([event, weight]) => [code(event), weight]);
    return [
      `The reward is a weighted sum of the step's events. The [${code('rewards')} option](../api.md#rewards-and-info) changes the weights.`,
      table(['Event', 'Weight'], weights),
    ];
  }
  // An extra life's score is a threshold, and pays nothing.
  const scores = Object.entries(rules).filter(
    ([name]) => name.endsWith('Score') && name !== 'extraLifeScore',
  );
  return [
    'The reward is the change in score.',
    table(
      ['Rule', 'Points'],
      scores.map(([name, points]) => [code(name), points === null ? 'By level' : String(points)]),
    ),
  ];
}

function endTable({ defaults: { rules: { lives = 0, levels = 0 } = {}, maxSteps } }: EnvDescription): string {
  const rows = [];
  if (levels > 0)
    rows.push([code('terminated'), `The board is cleared ${levels === 1 ? 'once' : `${levels} times`}`]);
  if (lives > 0)
    rows.push([
      code('terminated'),
      lives === 1 ? 'Pac-Man is caught' : `Pac-Man loses his last life. He starts with ${lives}`,
    ]);
  return table(['Flag', 'When'], [...rows, [code('truncated'), `After ${maxSteps} steps`]]);
}

function defaultBlocks({ defaults }: EnvDescription): string[] {
  const rowsOf = (values: object, ...shownElsewhere: string[]): string[][] =>
    Object.entries(values)
      .filter(([name]) => !shownElsewhere.includes(name))
      .map(([name, value]) => [code(name), code(value)]);
  return [
    'These are the defaults of the [options](../api.md#options). Python spells the names in snake_case.' +
      (Object.values(defaults.rules ?? {}).includes(null)
        ? ` A rule that is ${code(null)} takes the arcade's value for each level.`
        : ''),
    table(['Option', 'Default'], rowsOf(defaults, 'observation', 'rewards', 'rules')),
    table([`Key of ${code('rules')}`, 'Default'], rowsOf(defaults.rules ?? {})),
  ];
}
