// A task's frozen ghosts as opponents for `train`, which takes the paths of modules. Only a control trains against them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/index.js';
import { type FrozenTeam, policyOf } from '../../evaluation/benchmark/opponents.js';

export function teamAgent(team: FrozenTeam): Agent {
  const policy = policyOf(team);
  return {
    name: 'frozen',
    player: 'ghosts',
    envOptions: { observation: 'team' },
    act: ({ observation, actionMask, random }) => policy(observation as Float32Array, actionMask, random()),
  };
}

/** Returns their paths. */
export function writeTeamModules(teams: readonly FrozenTeam[], folder: string): string[] {
  return teams.map((team, index) => {
    const path = join(folder, `team-${index}.mjs`);
    const imports = `import { teamAgent } from ${JSON.stringify(import.meta.url)};`;
    writeFileSync(path, `${imports}\nexport default teamAgent(${JSON.stringify(team)});\n`);
    return path;
  });
}
