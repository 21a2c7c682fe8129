import type { Program } from '../wasm/program.js';

/** The build writes the compiled step loop here. Run from source, as under jest, it is all JavaScript. */
export const PROGRAM: Program | null = null;
