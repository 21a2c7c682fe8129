// `npm run docs`: writes docs/envs from the code.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { encodePng } from '../../cli/png.js';
import { generateFiles } from './files.js';

/** npm runs scripts from the project's root. */
const FOLDER = join('docs', 'envs');

mkdirSync(FOLDER, { recursive: true });
const files = generateFiles();
for (const [name, content] of files) {
  writeFileAtomic.sync(join(FOLDER, name), typeof content === 'string' ? content : encodePng(content));
}
console.log(`Wrote ${files.size} files to ${FOLDER}.`);
