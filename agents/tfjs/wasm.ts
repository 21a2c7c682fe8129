import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { tuneWasmKernels } from './wasm-kernels.js';

let tuned = false;

/**
 * Switches TF.js to its WASM backend, tuned for training.
 * In a browser, `wasmPaths` is the folder that serves the backend's `.wasm` files, or a URL for each by its name.
 */
export async function useWasm(wasmPaths?: string | Readonly<Record<string, string>>): Promise<void> {
  if (!tuned) {
    if (wasmPaths) setWasmPaths(wasmPaths);
    tuneWasmKernels();
    tuned = true;
  }
  if (!(await tf.setBackend('wasm'))) throw new Error("TF.js's WASM backend could not start.");
}
