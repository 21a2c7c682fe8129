import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

/** The code of each block whose fence says exactly `language`. */
export const blocksOf = (page: string, language: string): string[] =>
  [...readFileSync(page, 'utf8').matchAll(/^```(.*)\n([^]*?)^```/gm)]
    .filter(([, said]) => said === language)
    .map(([, , code]) => code);

/** A reader's project, with the package installed and each file that the pages ask them to bring. */
export function makeProject(folder: string): string {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  symlinkSync(resolve('.'), join(folder, 'node_modules/pacman-gym'), 'junction');
  for (const scope of ['@tensorflow', '@types'])
    symlinkSync(resolve('node_modules', scope), join(folder, 'node_modules', scope), 'junction');
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(folder, 'layouts'));
  for (const name of ['mine.lay', 'week1.lay', 'layouts/smallClassic.lay'])
    writeFileSync(join(folder, name), '%%%%%%%\n%P...G%\n% %%% %\n%     %\n%%%%%%%\n');
  writeFileSync(join(folder, 'mine.mjs'), "export default { name: 'mine', act: () => 3 };");
  return folder;
}
