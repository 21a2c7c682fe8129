import { Command } from 'commander';
import { writeKeyFiles } from '../../bridge/keys.js';
import { printJson } from '../output.js';

export const command = new Command('keys')
  .description('Make a key pair for a server that other machines reach, or for one of its clients.')
  .argument('<name>', 'writes NAME.key and NAME.pub')
  .option('--json', 'print the file names and the public key as JSON')
  .action((name: string, flags: { json?: boolean }) => {
    const made = writeKeyFiles(name);
    if (flags.json) printJson(made);
    else
      console.log(
        `Wrote ${made.secretFile} (keep it secret) and ${made.publicFile} (give it to the other side).`,
      );
  });
