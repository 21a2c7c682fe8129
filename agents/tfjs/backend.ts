import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs';
import { PacmanGymError } from '../../env/core/errors.js';
import { hasRoomForWasm, useWasm } from './wasm.js';

export type Backend = 'native' | 'wasm';

const load = createRequire(import.meta.url);
/** The TF.js backend that we last picked unasked. Any other is the user's choice. */
let picked: string | undefined;

/** Chooses where TF.js computes. `auto` takes tfjs-node where it loads, and WASM elsewhere. */
export async function useBackend(choice: Backend | 'auto' = 'auto'): Promise<Backend> {
  picked = undefined;
  if (choice !== 'wasm') {
    try {
      await useNative();
      return 'native';
    } catch (error) {
      if (choice === 'native') {
        const reason = (error as Error).message.split('\n')[0].replace(/[. ]+$/, '');
        throw new PacmanGymError(
          `The native backend needs @tensorflow/tfjs-node, which did not load: ${reason}. ` +
            'Run `npm install @tensorflow/tfjs-node` and let its install script run, or choose the wasm backend.',
        );
      }
    }
  }
  await keepingErrorHandlers(useWasm);
  return 'wasm';
}

/** For playing: the backend that TF.js is on, or else WASM, which is the same everywhere. */
export async function ensureBackend(): Promise<void> {
  if (tf.getBackend()) return tf.ready();
  await (hasRoomForWasm() ? useBackend('wasm') : tf.setBackend('cpu'));
  picked = tf.getBackend();
}

/** For training: the backend that the user has put TF.js on, or else our pick. */
export async function pickBackend(choice: Backend | 'auto'): Promise<string> {
  const current = tf.getBackend();
  if (current && current !== picked) {
    // WASM needs our kernels to train.
    await (current === 'wasm' ? useBackend('wasm') : tf.ready());
    return current === 'tensorflow' ? 'native' : current;
  }
  const backend = await useBackend(choice);
  picked = tf.getBackend();
  return backend;
}

async function useNative(): Promise<void> {
  // tfjs-node calls these two, and Node 23 removed them.
  const util = load('node:util') as Record<string, unknown>;
  util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  util.isArray ??= Array.isArray;
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  load('@tensorflow/tfjs-node');
  if (!(await tf.setBackend('tensorflow'))) throw new Error('its backend would not start');
}

/** The WASM runtime adds process-wide handlers that rethrow, which would defeat the program's own. */
async function keepingErrorHandlers(start: () => Promise<void>): Promise<void> {
  const emitter: NodeJS.EventEmitter = process;
  const events = ['uncaughtException', 'unhandledRejection'];
  const before = new Set(events.flatMap((event) => emitter.listeners(event)));
  await start();
  for (const event of events) {
    for (const listener of emitter.listeners(event)) {
      if (!before.has(listener)) emitter.off(event, listener as () => void);
    }
  }
}
