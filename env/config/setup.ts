// Turns an id and its options into all that its games share. Every option is checked here, once.
import type { z } from 'zod';
import { PacmanGymError, show } from '../core/errors.js';
import { memoryLimitOf } from '../core/memory-limit.js';
import type { Space } from '../core/spaces.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import type { Extent } from '../engine/extent.js';
import type { RuleSet } from '../engine/game.js';
import type { StartState } from '../engine/pacman-state.js';
import { type MazePool, listedMazes } from '../mazes/maze-pool.js';
import { type ObservationPlan, PACMAN, type Viewer } from '../observations/encoder.js';
import { planObservation } from '../observations/index.js';
import { CATALOG, type CatalogEntry } from './catalog.js';
import type { Lineup } from './lineup.js';
import {
  COMMON_OPTIONS,
  type EnvOptions,
  type ParallelOptions,
  mergeOptions,
  overrideOptions,
  without,
} from './options.js';
import { Variant } from './variant.js';

/** A copy, so that the caller's later edits change nothing here. */
function copyOptions(options: ParallelOptions): ParallelOptions {
  try {
    return JSON.parse(JSON.stringify(options)) as EnvOptions;
  } catch {
    throw new PacmanGymError('Options must be plain JSON data, with no bigint and no cycle in them.');
  }
}

/** The caller's options over those of a registered id. */
function withPresets(entry: CatalogEntry, given: EnvOptions): EnvOptions {
  const poolOptions = entry.pool ? Object.keys(entry.ownOptions ?? {}) : [];
  const [poolOption] = poolOptions.filter((name) => Reflect.get(given, name) !== undefined);
  if (given.maze !== undefined && poolOption) {
    throw new PacmanGymError(`The options maze and ${poolOption} cannot be used together. Leave one out.`);
  }
  // The caller's way of choosing mazes takes the place of the id's.
  const replaced = given.maze !== undefined ? poolOptions : poolOption ? ['maze'] : [];
  return overrideOptions(without(entry.presets ?? {}, replaced), given);
}

/** Says which variant a mistake is in. */
function inVariant<Result>(index: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof PacmanGymError
      ? new PacmanGymError(`In variants[${index}]: ${error.message}`)
      : error;
  }
}

const MAZE_OPTIONS = ['maze', 'split', 'mazeCount', 'width', 'height', 'pellets'];
const BATCH_OPTIONS = [
  ...MAZE_OPTIONS,
  'variants',
  'memoryLimit',
  'players',
  'ghostObservation',
  'ghostFrameStack',
  'autoresetMode',
  'copy',
  'threads',
];

function checkVariant(options: EnvOptions, sharedOptions = BATCH_OPTIONS): EnvOptions {
  const shared = sharedOptions.find((name) => Reflect.get(options, name) !== undefined);
  if (shared === undefined) return options;
  const fix = shared === 'maze' ? ', as a list for several' : '';
  throw new PacmanGymError(`${shared} cannot differ between variants. Give it beside variants${fix}.`);
}

/** A state that gave a game its maze, and an estimate of the memory that it takes. */
export interface GivenState {
  readonly state: StartState;
  readonly bytes: number;
}

export class Setup {
  /** The options as given, with those of a registered id. */
  readonly options: ParallelOptions;
  readonly ruleSet: RuleSet;
  readonly pool: MazePool;
  readonly variants: readonly Variant[];
  readonly lineups: readonly Lineup[];
  /** The most of any variant. */
  readonly extent: Extent;
  readonly maxSteps: number;
  readonly frameSkip: number;
  /** The state that each board from outside the pool came from, so that a snapshot can carry it. */
  readonly givenStates = new WeakMap<Board, GivenState>();

  /** `moreOptions` are the caller's own. They are checked here too, so that one message can suggest any name. */
  constructor(
    readonly id: string,
    given: unknown = {},
    moreOptions: z.ZodRawShape = {},
  ) {
    const entry = CATALOG.get(id);
    const shape: z.ZodRawShape = { ...COMMON_OPTIONS, ...entry.ownOptions, ...moreOptions };
    const schema = record(shape).partial();
    const options = withPresets(entry, validate(schema, given, 'option'));
    const full = { ...entry.defaults, ...options };
    this.ruleSet = entry.ruleSet;
    this.pool =
      entry.pool && full.maze === undefined ? entry.pool(full) : listedMazes(full, memoryLimitOf(full));

    const lineups = new Map<string, Lineup>();
    const variantOf = (own: EnvOptions): Variant =>
      new Variant(entry, mergeOptions(options, own), this.pool, lineups);
    this.variants = options.variants?.map((own, index) =>
      inVariant(index, () => variantOf(checkVariant(validate(schema, own, 'option')))),
    ) ?? [variantOf({})];
    this.options = copyOptions(options);
    this.lineups = [...lineups.values()];
    this.extent = {
      ...this.lineups[0].extent,
      ghosts: Math.max(...this.lineups.map(({ extent }) => extent.ghosts)),
    };
    this.maxSteps = Math.max(...this.variants.map(({ maxSteps }) => maxSteps));
    this.frameSkip = Math.max(...this.variants.map(({ frameSkip }) => frameSkip));
  }

  /** What was odd about the mazes. */
  get warnings(): string[] {
    return this.pool.examples.flatMap((maze) => maze.warnings);
  }

  get hasOwnBoards(): boolean {
    return this.lineups[0].hasOwnBoards;
  }

  get hasVariants(): boolean {
    return this.options.variants !== undefined;
  }

  /** Each variant must observe just what an env of its own would, so their spaces must be the same. */
  planObservation(viewer: Viewer): ObservationPlan {
    if (this.variants.length > 1) this.checkSpacesAgree(viewer);
    this.options.variants?.forEach((own, index) =>
      inVariant(index, () => checkVariant(own, ['observation', 'frameStack'])),
    );
    return this.planFor(this.variants[0], this.extent, viewer);
  }

  checkVariantId(id: unknown): void {
    if (!this.hasVariants)
      throw new PacmanGymError('This env has no variants to choose from. Give it the option variants.');
    if (Number.isInteger(id) && (id as number) >= 0 && (id as number) < this.variants.length) return;
    throw new PacmanGymError(
      `variantId ${show(id)} is not one of this env's variants. Use an integer from 0 to ${this.variants.length - 1}.`,
    );
  }

  private checkSpacesAgree(viewer: Viewer): void {
    const spaces = this.variants.map((variant, index) =>
      inVariant(index, () => this.planFor(variant, variant.lineup.extent, viewer).space),
    );
    const clash = spaces.findIndex((space) => JSON.stringify(space) !== JSON.stringify(spaces[0]));
    if (clash < 0) return;
    const shapeOf = (space: Space): string =>
      space.type === 'box' ? `[${space.shape.join(', ')}]` : `${space.n} numbers`;
    throw new PacmanGymError(
      `variants[0] and variants[${clash}] cannot share an env, since their observations differ: ` +
        `${shapeOf(spaces[0])} and ${shapeOf(spaces[clash])}. Give one observation, beside variants. ` +
        'If their numbers of ghosts differ, use "features", "grid", "local" or "pixels".',
    );
  }

  private planFor(variant: Variant, extent: Extent, viewer: Viewer): ObservationPlan {
    const { pool, hasOwnBoards } = this;
    const isOneGame = pool.size === 1 && this.variants.length === 1;
    const { observation, frameStack, ghostObservation, ghostFrameStack } = variant.options;
    const view =
      viewer === PACMAN
        ? { observation, frameStack }
        : { observation: ghostObservation ?? observation, frameStack: ghostFrameStack ?? frameStack };
    return planObservation(view, {
      extent,
      viewer,
      sharedBoards: hasOwnBoards ? 0 : pool.size * this.lineups.length,
      maxTicks: variant.maxSteps * variant.frameSkip,
      hasStickyActions: variant.isSticky,
      onlyGame: () => (isOneGame ? variant.createGame(variant.lineup.board(pool.first)) : null),
    });
  }
}
