/** CI runs the tests in this folder a second time, with this variable set to `native`. */
export const backend = (process.env.TEST_BACKEND ?? 'wasm') as 'native' | 'wasm';
