// The only module that loads TF.js. The page imports it on demand, since it is most of the download.
import plain from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import simd from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threaded from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import { useWasm } from 'pacman-gym/agents/tfjs';

export { createTrainer, parseAgent } from 'pacman-gym/agents/tfjs';

let started: Promise<void> | undefined;

export function startTfjs(): Promise<void> {
  return (started ??= useWasm({
    'tfjs-backend-wasm.wasm': plain,
    'tfjs-backend-wasm-simd.wasm': simd,
    'tfjs-backend-wasm-threaded-simd.wasm': threaded,
  }));
}
