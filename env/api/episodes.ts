// What single, batched and parallel envs all do with a batch's games: identify, fork and draw them.
import { unknownName } from '../core/errors.js';
import { seedOfKey } from '../core/seed.js';
import { reseed } from '../engine/chance.js';
import { type Game, cloneGame } from '../engine/game.js';
import { Field } from '../engine/state.js';
import { type AnsiSettings, renderAnsi } from '../render/ansi.js';
import { type Picture, type RgbSettings, renderRgb } from '../render/rgb.js';
import { sceneOf } from '../render/scene.js';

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
