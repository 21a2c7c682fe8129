import { type Point, renderRgb, type Scene } from 'pacman-gym';
import { contextOf, h, watchSize } from '../ui/dom.js';

/** Draws over the board. One unit is a tile, and `x, y` is the centre of that tile. */
export type Overlay = (context: CanvasRenderingContext2D) => void;

/** In CSS pixels, so that a tiny maze does not fill the window. */
const LARGEST_TILE = 72;
/** Every pixel is redrawn each frame. A board with more than this is drawn smaller and scaled up. */
const MAX_PIXELS = 1_200_000;

/** The gym's own picture of a scene, on a canvas that grows and shrinks to fit its place. */
export class Board {
  readonly canvas: HTMLCanvasElement;
  readonly element: HTMLElement;
  private readonly context: CanvasRenderingContext2D;
  private image?: ImageData;
  private room = { width: 0, height: 0 };
  private last?: { scene: Scene; overlays: readonly Overlay[] };

  constructor(label: string, signal: AbortSignal) {
    this.canvas = h('canvas', { role: 'img', ariaLabel: label, width: 0, height: 0 });
    this.element = h('div', { className: 'board' }, this.canvas);
    this.context = contextOf(this.canvas);
    watchSize(this.element, signal, (room) => {
      this.room = room;
      if (this.last) this.show(this.last.scene, this.last.overlays);
    });
  }

  show(scene: Scene, overlays: readonly Overlay[] = []): void {
    this.last = { scene, overlays };
    const { canvas, context, room } = this;
    const { width, height } = scene.maze;
    this.element.style.setProperty('--shape', String(width / height));
    const fit = Math.min(room.width / width, room.height / height, LARGEST_TILE);
    if (fit === 0) return;
    const sharp = Math.max(1, Math.floor(fit * devicePixelRatio + 0.01));
    const tileSize = Math.min(sharp, Math.floor(Math.sqrt(MAX_PIXELS / (width * height))), 256);
    canvas.style.width = `${(width * sharp) / devicePixelRatio}px`;

    const picture = renderRgb(scene, { tileSize, status: false });
    if (this.image?.width !== picture.width || this.image.height !== picture.height) {
      [canvas.width, canvas.height] = [picture.width, picture.height];
      this.image = context.createImageData(picture.width, picture.height);
      this.image.data.fill(255);
    }
    copyRgb(picture.data, this.image.data);
    context.putImageData(this.image, 0, 0);
    for (const overlay of overlays) {
      context.save();
      context.setTransform(tileSize, 0, 0, tileSize, tileSize / 2, tileSize / 2);
      overlay(context);
      context.restore();
    }
  }

  /** The tile under a pointer, or the nearest one. */
  tileAt({ clientX, clientY }: PointerEvent): Point {
    const { width = 1, height = 1 } = this.last?.scene.maze ?? {};
    const box = this.canvas.getBoundingClientRect();
    const along = (share: number, tiles: number): number =>
      Math.min(tiles - 1, Math.max(0, Math.floor(share * tiles)));
    return [along((clientX - box.left) / box.width, width), along((clientY - box.top) / box.height, height)];
  }
}

function copyRgb(rgb: Uint8Array, rgba: Uint8ClampedArray): void {
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
    rgba[to] = rgb[from];
    rgba[to + 1] = rgb[from + 1];
    rgba[to + 2] = rgb[from + 2];
  }
}
