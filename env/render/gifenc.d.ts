/** The part of gifenc that we use. It ships no types. */
declare module 'gifenc' {
  type Palette = readonly (readonly number[])[];

  interface FrameOptions {
    palette?: Palette;
    /** In milliseconds. */
    delay: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
  }

  export interface Encoder {
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array;
  }

  interface Gifenc {
    GIFEncoder(): Encoder;
    nearestColorIndex(palette: Palette, color: readonly number[]): number;
  }

  /** Node finds the functions under `default`. Bundlers put `GIFEncoder` there, and the rest beside it. */
  const gifenc: Gifenc;
  export default gifenc;
  export const GIFEncoder: Gifenc['GIFEncoder'];
  export const nearestColorIndex: Gifenc['nearestColorIndex'];
}
