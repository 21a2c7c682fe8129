// `npm run docs`: writes docs/envs from the code.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { encodePng } from '../../cli/png.js';
import { generateFiles } from './files.js';
import { writeAtomically } from '../../files/write.js';

/** npm runs scripts from the project's root. */
const FOLDER = join('docs', 'envs');

mkdirSync(FOLDER, { recursive: true });
const files = generateFiles();
for (const [name, content] of files) {
  writeAtomically(join(FOLDER, name), typeof content === 'string' ? content : encodePng(content));
}
console.log(`Wrote ${files.size} files to ${FOLDER}.`);
