import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const TFJS = { group: ['@tensorflow/*'], message: 'TF.js lives in agents/tfjs.' };
const ZEROMQ = { group: ['zeromq'], message: 'ZeroMQ lives in bridge.' };
const NODE = { group: ['node:*'], message: 'This runs in browsers too.' };

const RULE_SETS = {
  regex: '/rules/',
  message: 'Only the catalog names a rule set. Read a trait of `RuleSet`.',
};

/** Top layer first. A folder imports only those in the layers below it. docs/architecture.md has the picture. */
const LAYERS = [
  ['playground', 'examples', 'bench'],
  ['cli'],
  ['bridge'],
  ['agents', 'compiler'],
  ['evaluation', 'files'],
  ['env/threads'],
  ['env/api'],
  ['env/state'],
  ['env/batch'],
  ['env/config'],
  ['env/mazes', 'env/observations'],
  ['env/render', 'env/wasm'],
  ['env/core'],
  ['env/engine'],
];

/** Each library has one home, and the gym runs in browsers too. */
function librariesBarredFrom(folder) {
  const runsInBrowsers = folder === 'evaluation' || (folder.startsWith('env/') && folder !== 'env/threads');
  return [folder !== 'agents/tfjs' && TFJS, folder !== 'bridge' && ZEROMQ, runsInBrowsers && NODE].filter(
    Boolean,
  );
}

function importRule(folder, layer) {
  const barred = LAYERS.slice(0, layer + 1)
    .flat()
    .filter((other) => !`${folder}/`.startsWith(`${other}/`));
  // Within env, a neighbour's path has no "env/".
  const paths = folder.startsWith('env/')
    ? [...barred.map((other) => other.replace('env/', '(env/)?')), 'index\\.js']
    : barred;
  const upwards = {
    regex: `^(\\.\\./)+(${paths.join('|')})(/|$)`,
    message: `${folder} imports only the layers below it.`,
  };
  const libraries = layer > 0 ? librariesBarredFrom(folder) : [];
  return {
    files: [`${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [upwards, RULE_SETS, ...libraries] }] },
  };
}

export default defineConfig(
  { ignores: ['dist', 'runs', '.cache', '**/.venv*', 'bridge/python'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    // Some of its functions use their arguments only once compiled.
    files: ['env/wasm/prefetch.ts'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  LAYERS.flatMap((folders, layer) => folders.map((folder) => importRule(folder, layer))),
  importRule(
    'agents/tfjs',
    LAYERS.findIndex((folders) => folders.includes('agents')),
  ),
  {
    files: ['env/config/catalog.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [TFJS, ZEROMQ, NODE] }] },
  },
);
