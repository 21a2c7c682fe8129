import type { Program } from '../wasm/program.js';

/** The build writes the compiled step loop here. When the source runs unbuilt, as under jest, all is JavaScript. */
export const PROGRAM: Program | null = null;
