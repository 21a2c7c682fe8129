export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // These need more than `npm test` sets up. CI runs each with `--testPathIgnorePatterns=^$`.
  testPathIgnorePatterns: ['<rootDir>/test/ci/'],
  transform: {
    '\\.ts$|node_modules.@exodus': [
      '@swc/jest',
      {
        jsc: { target: 'es2022', transform: { useDefineForClassFields: false } },
        module: { type: 'commonjs' },
      },
    ],
  },
  // This package is ES modules only.
  transformIgnorePatterns: ['/node_modules/(?!@exodus/)'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  testTimeout: 120_000,
  maxWorkers: '100%',
  // Jest's sandbox makes every read of a global slow, and the hot loops read this one constantly.
  sandboxInjectedGlobals: ['Math'],
};
