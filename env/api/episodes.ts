// What single, batched and parallel envs all do with a batch's games: reset, step, identify, fork and draw them.
import type { Batch } from '../batch/batch.js';
import { Status } from '../batch/step-loop.js';
import { PacmanGymError, unknownName } from '../core/errors.js';
import { type Seed, randomKey, seedOfKey } from '../core/seed.js';
import { reseed } from '../engine/chance.js';
import { type Game, cloneGame } from '../engine/game.js';
import type { StartState } from '../engine/pacman-state.js';
import { Field } from '../engine/state.js';
import { checkMazeId } from '../mazes/maze-pool.js';
import { type AnsiSettings, renderAnsi } from '../render/ansi.js';
import { type Picture, type RgbSettings, renderRgb } from '../render/rgb.js';
import { sceneOf } from '../render/scene.js';
import { GivenStart } from '../state/given-start.js';
import { type ResetOptions, keyOrNull } from './checks.js';

/**
 * Checks everything first, so a mistake leaves every game as it was. `seeds` has an entry for each slot given.
 * Returns a copy of the state, if one was given.
 */
export function resetGames(
  batch: Batch,
  slots: readonly number[],
  seeds: readonly (Seed | null | undefined)[],
  { state, mazeId }: Omit<ResetOptions, 'seed'>,
): StartState | undefined {
  if (state !== undefined && mazeId !== undefined) {
    throw new PacmanGymError('A state brings its own maze, so reset() takes state or mazeId, not both.');
  }
  if (mazeId !== undefined) checkMazeId(batch.setup.pool, mazeId);
  const given = state === undefined ? null : new GivenStart(batch, state);
  const keys = seeds.map(keyOrNull);
  guard(batch, () =>
    slots.forEach((slot, index) => {
      batch.seed(slot, keys[index] ?? (batch.status[slot] === Status.Unstarted ? randomKey() : null));
      if (given) given.start(slot);
      else batch.start(slot, mazeId ?? batch.mazeIdOf(slot));
      batch.show(slot);
    }),
  );
  return given?.state;
}

export const stepGames = (batch: Batch): void => guard(batch, stepBatch);
const stepBatch = (batch: Batch): void => batch.step();

/** Only a user's own code can throw in the midst of a job. That leaves half of it done, so a reset must follow. */
function guard(batch: Batch, job: (batch: Batch) => void): void {
  try {
    job(batch);
  } catch (error) {
    batch.status.fill(Status.Unstarted);
    throw error;
  }
}

export const episodeSeedOf = ({ state }: Game): string =>
  seedOfKey([state[Field.KeyLow], state[Field.KeyHigh]]);

export function forkGame(game: Game, seed: number): Game {
  const fork = cloneGame(game);
  reseed(fork, seed);
  return fork;
}

export type RenderMode = 'ansi' | 'rgb';
export type RenderSettings<Mode extends RenderMode> = Mode extends 'ansi' ? AnsiSettings : RgbSettings;
export type Rendering<Mode extends RenderMode> = Mode extends 'ansi' ? string : Picture;

export function renderGame<Mode extends RenderMode>(
  game: Game,
  mode: Mode,
  settings?: RenderSettings<Mode>,
): Rendering<Mode> {
  if (mode === 'ansi') return renderAnsi(sceneOf(game), settings as AnsiSettings) as Rendering<Mode>;
  if (mode === 'rgb') return renderRgb(sceneOf(game), settings as RgbSettings) as Rendering<Mode>;
  throw unknownName('render mode', mode, ['ansi', 'rgb']);
}
