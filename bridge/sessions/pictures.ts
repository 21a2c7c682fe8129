// A session's `render`. All its pictures have one size, whatever maze is on, since video recorders need that.
import { z } from 'zod';
import { renderGame } from '../../env/api/episodes.js';
import type { Extent } from '../../env/engine/extent.js';
import type { Game } from '../../env/engine/game.js';
import { blankPicture, type Picture } from '../../env/render/brush.js';
import { checkPictureSize, defaultTileSize } from '../../env/render/rgb.js';
import { statusHeight } from '../../env/render/status-line.js';
import type { Reply } from '../protocol.js';

export const RENDER_FIELDS = { mode: z.enum(['ansi', 'rgb']), tileSize: z.int().min(1).optional() };

export function renderReply(
  { mode, tileSize }: { mode: 'ansi' | 'rgb'; tileSize?: number },
  game: Game,
  extent: Extent,
): Reply {
  if (mode === 'ansi') return { fields: { text: renderGame(game, mode) } };
  const { width, height, data } = framedPicture(game, extent, tileSize ?? defaultTileSize(extent));
  return { fields: { width, height }, frames: [data] };
}

/** In the middle of a frame that fits the env's largest maze. A larger one, from a given state, gets smaller tiles. */
function framedPicture(game: Game, extent: Extent, tileSize: number): Picture {
  checkPictureSize(extent, tileSize);
  const { maze } = game.board;
  const shrinking = Math.min(1, extent.width / maze.width, extent.height / maze.height);
  const picture = renderGame(game, 'rgb', { tileSize: Math.max(1, Math.floor(tileSize * shrinking)) });
  const width = Math.max(extent.width * tileSize, picture.width);
  const height = Math.max(extent.height * tileSize + statusHeight(width), picture.height);
  if (width === picture.width && height === picture.height) return picture;

  const frame = blankPicture(width, height);
  const [left, top] = [(width - picture.width) >> 1, (height - picture.height) >> 1];
  const rowBytes = 3 * picture.width;
  for (let row = 0; row < picture.height; row++)
    frame.data.set(
      picture.data.subarray(row * rowBytes, (row + 1) * rowBytes),
      3 * ((top + row) * width + left),
    );
  return frame;
}
