import * as tf from '@tensorflow/tfjs';
import { setWasmPaths } from '@tensorflow/tfjs-backend-wasm';
import { PacmanGymError } from '../../env/core/errors.js';
import { tuneWasmKernels } from './wasm-kernels.js';

let tuned = false;

/**
 * Switches TF.js to its WASM backend, tuned for training.
 * In a browser, `wasmPaths` is the folder that serves the backend's `.wasm` files, or a URL for each by its name.
 */
export async function useWasm(wasmPaths?: string | Readonly<Record<string, string>>): Promise<void> {
  if (!tuned) {
    if (!hasRoomForWasm()) {
      throw new PacmanGymError(
        'This process may not reserve the 10 GB of address space that WebAssembly needs. Raise `ulimit -v`.',
      );
    }
    if (wasmPaths) setWasmPaths(wasmPaths);
    tuneWasmKernels();
    tuned = true;
  }
  if (!(await tf.setBackend('wasm'))) throw new Error("TF.js's WASM backend could not start.");
}

/** TF.js finds this out only by printing a stack trace. */
export function hasRoomForWasm(): boolean {
  try {
    return Boolean(new WebAssembly.Memory({ initial: 1 }));
  } catch {
    return false;
  }
}
