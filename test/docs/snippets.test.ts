// Type-checks and runs each page's TypeScript against the build. A block may use what those above it made.
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { PAGES, blocksOf, makeProject } from './pages.js';

const path = useTemporaryFolder();
const IMPORT = /^import (?:\{([^}]*)\}|(.*)) from '(.*)';.*\n/gm;

/** One module, with the imports gathered at its top and each block nested in the one before. */
function programOf(blocks: string[]): string {
  const imports = [...blocks.join('').matchAll(IMPORT)].flatMap(([line, names, , from]) =>
    names ? names.match(/\w[\w ]*\w/g).map((name) => `import { ${name} } from '${from}';\n`) : [line],
  );
  const bodies = blocks.map((block) => `{\n${block.replace(IMPORT, '')}`);
  return [...new Set(imports), ...bodies, '}'.repeat(blocks.length), 'export {};'].join('');
}

/** Writes each page's program into a project of its own. */
const programsIn = (language: string) =>
  PAGES.filter((page) => blocksOf(page, language).length > 0).map((page) => {
    const folder = makeProject(path(language, page));
    writeFileSync(join(folder, 'page.ts'), programOf(blocksOf(page, language)));
    return { page, folder };
  });

function compile(programs: { folder: string }[], ...flags: string[]) {
  const files = programs.map(({ folder }) => join(folder, 'page.ts'));
  const common = ['--strict', '--skipLibCheck', '--target', 'es2023', '--types', 'node'];
  const tsc = [require.resolve('typescript/bin/tsc'), ...common, ...flags, ...files];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: 'utf8' });
  return { status, stdout };
}

describe('the blocks for Node', () => {
  const programs = programsIn('ts');
  let compiled;
  beforeAll(() => (compiled = compile(programs, '--module', 'nodenext')));

  test('have the right types', () => {
    expect(programs.map(({ page }) => page)).toContain('README.md');
    expect(compiled).toEqual({ status: 0, stdout: '' });
  });

  test.each(programs)('run on $page', ({ folder }) => {
    const run = () =>
      execFileSync(process.execPath, ['page.js'], { cwd: folder, stdio: 'pipe', timeout: 110_000 });
    expect(run).not.toThrow();
  });
});

// test/ci/browser-agents.test.ts makes these calls in Chromium.
test('the blocks for a browser have the right types', () => {
  const flags = ['--noEmit', '--module', 'preserve', '--customConditions', 'browser'];
  expect(compile(programsIn('ts browser'), ...flags)).toEqual({ status: 0, stdout: '' });
});
