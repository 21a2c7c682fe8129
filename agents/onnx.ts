import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import crc32 from 'crc-32';
import type { InferenceSession, Tensor } from 'onnxruntime-web';
import { PacmanGymError, show } from '../env/core/errors.js';
import type { EnvOptions } from '../env/config/options.js';
import { PLAYERS } from '../env/config/players.js';
import type { ObservationArray } from '../env/core/spaces.js';
import { ACTIONS, bestActions } from './actions.js';
import type { Agent, Turns } from './agent.js';
import { fingerprintOf } from './fingerprint.js';
import { readOnnxMetadata } from './onnx-metadata.js';

type Runtime = typeof import('onnxruntime-web');
type Port = InferenceSession.TensorValueMetadata;

const ALL_ALLOWED = new Uint8Array(ACTIONS).fill(1);
const MASK_INPUT = 'action_masks';

/** The element types that a model may ask for. */
const CASTS: Partial<Record<Tensor.Type, (values: ObservationArray) => Tensor.DataType>> = {
  float32: (values) => Float32Array.from(values),
  float64: (values) => Float64Array.from(values),
  uint8: (values) => Uint8Array.from(values),
  bool: (values) => Uint8Array.from(values),
  int8: (values) => Int8Array.from(values),
  int32: (values) => Int32Array.from(values),
  int64: (values) => BigInt64Array.from(values, (value: number) => BigInt(Math.trunc(value))),
};

/** Loads a policy that was exported as ONNX. docs/agents.md gives its inputs, outputs and metadata. */
export async function loadOnnxAgent(path: string): Promise<Agent> {
  const bytes = await readFile(path);
  const runtime = await loadRuntime();
  const refuse = (reason: string): never => {
    throw new PacmanGymError(`Cannot use ${path}: ${reason}`);
  };
  // PyTorch may put the weights in a second file.
  const weights = await readFile(`${path}.data`).catch(() => undefined);
  const externalData = weights && [{ path: `${basename(path)}.data`, data: weights }];
  const session = await runtime.InferenceSession.create(bytes, { externalData, logSeverityLevel: 4 }).catch(
    (error: Error) =>
      refuse(`it is damaged, or is not an ONNX model that this runtime reads. ${error.message}`),
  );
  const metadata = readOnnxMetadata(bytes);
  const masked = metadata.get('pacman_gym.masked') === 'true';
  const side = metadata.get('pacman_gym.player');
  const player = PLAYERS.find((name) => name === side);
  if (side !== undefined && !player)
    refuse(`its metadata "pacman_gym.player" must be "pacman" or "ghosts", not ${show(side)}.`);
  const { input, maskInput, output } = findPorts(session, refuse);

  const tensor = (port: Port, values: ObservationArray, dims: number[]): Tensor =>
    new runtime.Tensor(port.type, CASTS[port.type]?.(values) ?? [], dims);

  async function run({ count, observations, actionMasks }: Omit<Turns, 'states'>): Promise<number[]> {
    const size = observations.length / count;
    const shape =
      shapeFor(input, size) ?? refuse(`it reads ${show(input.shape)}, but this game gives ${size} numbers.`);
    const feeds = { [input.name]: tensor(input, observations, [count, ...shape]) };
    if (maskInput) feeds[maskInput.name] = tensor(maskInput, actionMasks, [count, ACTIONS]);
    const outputs = await session.run(feeds, [output]).catch((error: Error) => refuse(error.message));
    const values = Array.from(outputs[output].data as ArrayLike<number | bigint>, Number);
    if (values.length === count && outputs[output].type.includes('int')) return values;
    if (values.length !== count * ACTIONS) {
      refuse(
        `its output ${show(output)} must hold an integer action, or ${ACTIONS} scores, for each observation.`,
      );
    }
    if (values.some(Number.isNaN)) refuse(`its output ${show(output)} holds NaN. Check its weights.`);
    return Array.from({ length: count }, (_, row) => {
      const [from, to] = [row * ACTIONS, (row + 1) * ACTIONS];
      return bestActions(values.slice(from, to), masked ? actionMasks.subarray(from, to) : ALL_ALLOWED)[0];
    });
  }

  const [batch, ...sides] = input.shape;
  return {
    name: basename(path, '.onnx'),
    ...(player && { player }),
    // An exported team's is that of its weights, so that its results pair with those from Python.
    ...(player === 'ghosts' && {
      fingerprint: metadata.get('pacman_gym.fingerprint') ?? fingerprintOf(crc32.buf(bytes)),
    }),
    envId: metadata.get('pacman_gym.env_id'),
    envOptions: parseOptions(metadata.get('pacman_gym.options'), refuse),
    observationShape:
      batch !== undefined && sides.every((side) => typeof side === 'number') ? sides : undefined,
    act: async ({ observation, actionMask }) => {
      const observations = typeof observation === 'number' ? Int32Array.of(observation) : observation;
      return (await run({ count: 1, observations, actionMasks: actionMask }))[0];
    },
    actAll: batch === 1 ? undefined : run,
    dispose: () => void session.release(),
  };
}

/** The native runtime where it is installed, else the WebAssembly one. */
async function loadRuntime(): Promise<Runtime> {
  const load = (name: string): Promise<Runtime> => import(name) as Promise<Runtime>;
  const runtime = await load('onnxruntime-node')
    .catch(() => load('onnxruntime-web'))
    .catch((cause: unknown) => {
      throw new PacmanGymError('An .onnx agent needs ONNX Runtime. Run `npm install onnxruntime-web`.', {
        cause,
      });
    });
  // Policies are small: threads would cost more to start than they save.
  runtime.env.wasm.numThreads ??= 1;
  return runtime;
}

function findPorts(
  session: InferenceSession,
  refuse: (reason: string) => never,
): { input: Port; maskInput?: Port; output: string } {
  const ports = session.inputMetadata.map((port) =>
    port.isTensor && port.type in CASTS
      ? port
      : refuse(`its input ${show(port.name)} must be a tensor of ${Object.keys(CASTS).join(', ')}.`),
  );
  const inputs = ports.filter(({ name }) => name !== MASK_INPUT);
  if (inputs.length !== 1) {
    refuse(
      `its inputs are ${show(session.inputNames)}. It must take the observations, and may take "${MASK_INPUT}".`,
    );
  }
  const [batch] = inputs[0].shape;
  if (typeof batch === 'number' && batch !== 1) {
    refuse(
      `its input's first axis is fixed at ${batch}. That axis is the batch: export it as dynamic, or as 1.`,
    );
  }
  return {
    input: inputs[0],
    maskInput: ports.find(({ name }) => name === MASK_INPUT),
    output: session.outputNames.find((name) => name === 'logits') ?? session.outputNames[0],
  };
}

/** The shape that the model wants for one observation of `size` numbers, if it can take one. */
function shapeFor({ shape }: Port, size: number): number[] | undefined {
  const sides = shape.length === 0 ? ['unknown'] : shape.slice(1);
  const known = sides.reduce<number>((product, side) => product * (typeof side === 'number' ? side : 1), 1);
  const filled = sides.map((side) => (typeof side === 'number' ? side : Math.floor(size / known)));
  return filled.reduce((product, side) => product * side, 1) === size ? filled : undefined;
}

/** The game checks the options themselves. */
function parseOptions(json: string | undefined, refuse: (reason: string) => never): EnvOptions | undefined {
  if (json === undefined) return undefined;
  try {
    return JSON.parse(json) as EnvOptions;
  } catch {
    return refuse(`its metadata "pacman_gym.options" must be JSON, but is ${show(json)}.`);
  }
}
