import { Command } from 'commander';
import { describeEnv, envIds } from '../../env/index.js';
import { formatTable, printJson } from '../output.js';

export const command = new Command('envs')
  .description('List the games.')
  .option('--json', 'print each with its default options, as JSON')
  .action(({ json }: { json?: boolean }) => {
    const envs = envIds().map(describeEnv);
    if (json) return printJson(envs);
    const rows = envs.map(({ id, ruleSet, summary }) => [id, ruleSet, summary]);
    console.log(formatTable(['id', 'rules', 'game'], rows, 3));
  });
