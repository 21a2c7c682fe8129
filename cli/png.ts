import { PNG } from 'pngjs';
import type { Picture } from '../env/render/rgb.js';

const RGB = 2;

export function encodePng({ width, height, data }: Picture): Buffer {
  const png = new PNG();
  Object.assign(png, { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.length) });
  return PNG.sync.write(png, {
    colorType: RGB,
    inputColorType: RGB,
    inputHasAlpha: false,
    filterType: 2,
    deflateStrategy: 0,
  });
}
