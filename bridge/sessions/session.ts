// What the kinds of session share. The games check their own input; the schemas here check only its wire form.
import { z } from 'zod';
import { renderGame, type RenderMode } from '../../env/api/episodes.js';
import { CATALOG } from '../../env/config/catalog.js';
import { type Info, infoKeysOf } from '../../env/core/info.js';
import type { Game } from '../../env/engine/game.js';
import type { EnvOptions, PacManState } from '../../env/index.js';
import { record, validate } from '../../env/core/validate.js';
import { type Fields, type Reply, seedSchema } from '../protocol.js';

export type Operation = (args: Fields, payload: Uint8Array | undefined) => Reply;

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
  close?(): void;
}

/** What the server's limits leave for a new session or a report. */
export interface Quota {
  readonly memoryBytes: number;
  /** Refuses a session that would pass a limit. To be called before anything is allocated. */
  require(resource: 'games' | 'threads', amount: number): void;
}

export type SessionFactory = (args: Fields, quota: Quota) => Session;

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
  extraBytes = 0,
): Pick<Session, 'memoryBytes' | 'limitMemory'> {
  return {
    memoryBytes: () => Math.ceil(env.memoryBytes) + extraBytes,
    limitMemory: (bytes) => void (env.memoryLimit = Math.min(memoryLimit, bytes - extraBytes)),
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

export const infoKeysIn = (id: string, options: EnvOptions): (keyof Info)[] =>
  infoKeysOf(
    (options.variants ?? (CATALOG.get(id).presets as EnvOptions | undefined)?.variants) !== undefined,
  );

export const RENDER_FIELDS = { mode: z.enum(['ansi', 'rgb']), tileSize: z.number().optional() };

export function renderReply({ mode, tileSize }: { mode: RenderMode; tileSize?: number }, game: Game): Reply {
  if (mode === 'ansi') return { fields: { text: renderGame(game, mode) } };
  const { width, height, data } = renderGame(game, mode, { tileSize });
  return { fields: { width, height }, frames: [data] };
}
