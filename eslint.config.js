import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const TFJS = { group: ['@tensorflow/*'], message: 'TF.js lives in agents/tfjs.' };
const ZEROMQ = { group: ['zeromq'], message: 'ZeroMQ lives in bridge.' };
const NODE = { group: ['node:*'], message: 'env runs in browsers too.' };

/** Imports run one way: engine <- env <- agents | bridge <- cli | playground | examples. */
const layers = (...folders) => ({
  regex: `^(\\.\\./)+(${folders.join('|')})/`,
  message: 'Imports run one way: engine <- env <- agents | bridge <- cli.',
});
const ABOVE_LIBRARIES = ['cli', 'playground', 'examples', 'bench'];
const ABOVE_ENV = layers('agents', 'bridge', ...ABOVE_LIBRARIES);
const forbid = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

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
    files: ['env/wasm/intrinsics.ts'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  forbid(['cli/**'], TFJS, ZEROMQ),
  forbid(['bridge/**'], TFJS, layers('agents', ...ABOVE_LIBRARIES)),
  forbid(['agents/**'], TFJS, ZEROMQ, layers('bridge', ...ABOVE_LIBRARIES)),
  forbid(['agents/tfjs/**'], ZEROMQ, layers('bridge', ...ABOVE_LIBRARIES)),
  forbid(['env/**'], TFJS, ZEROMQ, NODE, ABOVE_ENV),
  forbid(['env/threads/**'], TFJS, ZEROMQ, ABOVE_ENV),
  forbid(['env/engine/*.ts'], { regex: '^(?!\\./)', message: 'The engine imports only itself.' }),
  forbid(['env/engine/*/*.ts'], { regex: '^(?!\\.\\.?/\\w)', message: 'The engine imports only itself.' }),
);
