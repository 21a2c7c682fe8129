// Prints each env id with its defaults and agents, and the names that its options take.
import { MINDS } from '../../../dist/env/engine/minds.js';
import { describeEnv, envIds, INFO_KEYS } from '../../../dist/env/index.js';
import { BUILT_IN_MAZES } from '../../../dist/env/mazes/built-in.js';
import { BUILT_IN_AGENTS } from '../../../dist/agents/built-in.js';
import { shippedAgents } from '../../../dist/agents/load.js';

const linesOf = (value, path) =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, part]) => linesOf(part, [...path, key]))
    : [`  ${path.join('.')} = ${JSON.stringify(value)}`];

for (const id of envIds()) {
  const { ruleSet, observations, agents, defaults } = describeEnv(id);
  console.log(`${id} (${ruleSet} rules)`);
  console.log(`  observations: ${observations.join(', ')}\n  agents: ${agents.join(', ')}`);
  console.log(`${linesOf(defaults, []).sort().join('\n')}\n`);
}
console.log(`Info keys: ${INFO_KEYS.join(', ')}`);
console.log(`Mazes: ${BUILT_IN_MAZES.join(', ')}`);
console.log(`Ghost minds: ${Object.keys(MINDS).join(', ')}`);
console.log(`Built-in agents: ${BUILT_IN_AGENTS.join(', ')}`);
console.log(`Shipped agents: ${shippedAgents().sort().join(', ')}`);
