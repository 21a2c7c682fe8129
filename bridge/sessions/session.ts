// What the kinds of session share. The games check their own input; the schemas here check only its wire form.
import { z } from 'zod';
import { CATALOG } from '../../env/config/catalog.js';
import { COMMON_OPTIONS, PARALLEL_OPTIONS, VEC_OPTIONS } from '../../env/config/options.js';
import { Setup } from '../../env/config/setup.js';
import { infoKeysOf } from '../../env/core/info.js';
import { ACTION_SPACE } from '../../env/core/spaces.js';
import { record, validate } from '../../env/core/validate.js';
import type { EnvOptions, PacManState } from '../../env/index.js';
import type { BenchmarkRun } from '../../evaluation/benchmark/run.js';
import { type ActionsJob, type Fields, type Reply, seedSchema } from '../protocol.js';
import type { Quota } from '../usage.js';

export type Operation = (args: Fields, payload: Uint8Array | undefined) => Reply | ActionsJob;

/** Games that one client has made, and what it may ask of them. */
export interface Session {
  readonly games: number;
  readonly threads?: number;
  /** What it holds now. */
  memoryBytes(): number;
  /** What it may hold after the next operation. A session that never grows needs none. */
  limitMemory?(bytes: number): void;
  /** Spaces and the like, for the reply to the request that made the session. */
  readonly description: object;
  readonly operations: Readonly<Record<string, Operation>>;
  /** The run of a benchmark's session, whose budget its training batches share. */
  readonly run?: BenchmarkRun;
  close?(): void;
}

/** `sessionOf` finds another session of the same client. */
export type SessionFactory = (args: Fields, quota: Quota, sessionOf: (id: unknown) => Session) => Session;

/** Returns a function that checks a request's fields against `shape`. */
export function fieldReader<Shape extends z.ZodRawShape>(
  shape: Shape,
): (args: Fields) => z.output<ReturnType<typeof record<Shape>>> {
  const schema = record(shape);
  return (args) => validate(schema, args, 'argument');
}

/** An operation that takes no fields. */
export function withoutFields(answer: () => Reply): Operation {
  return (args) => {
    refuseFields(args);
    return answer();
  };
}

/** An object that is handed on to the games, which check it. */
export function jsonObject<Type>(): z.ZodType<Type> {
  return z.custom<Type>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
    'Expected an object',
  );
}

/** A client may lower the memory limit, and never raise it. */
export function withinQuota(options: EnvOptions, { memoryBytes }: Quota): EnvOptions {
  const { memoryLimit = Infinity } = options;
  // A limit of the wrong type is left for the games to refuse.
  return typeof memoryLimit === 'number' && memoryLimit > memoryBytes
    ? { ...options, memoryLimit: memoryBytes }
    : options;
}

/** A session's hold on memory: its env's, within the client's own `memoryLimit`, and `extraBytes` beside it. */
export function memoryOf(
  env: { readonly memoryBytes: number; memoryLimit: number },
  { memoryLimit = Infinity }: EnvOptions,
  extraBytes = (): number => 0,
): Pick<Session, 'memoryBytes' | 'limitMemory'> {
  return {
    memoryBytes: () => Math.ceil(env.memoryBytes) + extraBytes(),
    limitMemory: (bytes) => void (env.memoryLimit = Math.min(memoryLimit, bytes - extraBytes())),
  };
}

export const refuseFields = fieldReader({});

export const MAKE_FIELDS = { env: z.string(), options: jsonObject<EnvOptions>().default({}) };

export const RESET_FIELDS = {
  seed: seedSchema.optional(),
  state: jsonObject<PacManState>().optional(),
  mazeId: z.number().optional(),
  variantId: z.number().optional(),
};

/** What the reply to any kind of `make` has, beside the observation spaces. */
export const describeEnv = ({ id, maxSteps, warnings, hasVariants }: Setup): object => ({
  actionSpace: ACTION_SPACE,
  maxSteps,
  warnings,
  infoKeys: infoKeysOf(hasVariants),
  optionNames: Object.keys({ ...COMMON_OPTIONS, ...PARALLEL_OPTIONS, ...CATALOG.get(id).ownOptions }),
});

/** Gymnasium's `max_episode_steps`, which can only shorten the episodes of each variant. */
export function withStepLimit<Making extends { env: string; options: EnvOptions; maxEpisodeSteps?: number }>(
  making: Making,
  setUp = (id: string, options: EnvOptions): Setup => new Setup(id, options, VEC_OPTIONS),
): Making {
  const { env, options, maxEpisodeSteps } = making;
  if (maxEpisodeSteps === undefined) return making;
  const setup = setUp(env, options);
  const limits = setup.variants.map(({ maxSteps }) => ({ maxSteps: Math.min(maxSteps, maxEpisodeSteps) }));
  const variants = setup.options.variants?.map((variant, index) => ({ ...variant, ...limits[index] }));
  return { ...making, options: { ...options, ...(variants ? { variants } : limits[0]) } };
}
