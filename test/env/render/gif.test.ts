import { GifReader } from 'omggif';
import { builtInMaze } from '../../../env/mazes/built-in.js';
import { parseMaze } from '../../../env/mazes/parse.js';
import { renderGif } from '../../../env/render/gif.js';
import { renderRgb } from '../../../env/render/rgb.js';
import { stillOf } from '../../../env/render/still.js';
import { SCENE, withGhost, withPacman } from './scenes.js';

const SCENES = [SCENE, withPacman({ x: 2 }), withGhost({ x: 6, look: 'frightened' }), withGhost({ role: 2 })];

test('another decoder finds each scene in its frame', () => {
  const gif = new GifReader(renderGif(SCENES, { tileSize: 16, framesPerStep: 1 }));
  const screen = new Uint8Array(gif.width * gif.height * 4);
  expect(gif.numFrames()).toBe(SCENES.length);
  SCENES.forEach((scene, frame) => {
    gif.decodeAndBlitFrameRGBA(frame, screen);
    const { data } = renderRgb(scene, { tileSize: 16 });
    const errors = Array.from(data, (value, at) =>
      Math.abs(value - screen[Math.floor(at / 3) * 4 + (at % 3)]),
    );
    expect(Math.max(...errors)).toBeLessThan(64);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(1);
  });
});

test('it loops at the speed asked for, and rests on the last scene', () => {
  const gif = new GifReader(renderGif(SCENES, { stepsPerSecond: 5, tileSize: 8 }));
  const hundredths = Array.from({ length: gif.numFrames() }, (_, frame) => gif.frameInfo(frame).delay);
  expect(hundredths).toEqual([10, 10, 10, 10, 10, 10, 150]);
  expect(gif.loopCount()).toBe(0);
});

test('a fast GIF drops the frames between steps that browsers would slow down', () => {
  expect(new GifReader(renderGif(SCENES, { stepsPerSecond: 50, tileSize: 8 })).numFrames()).toBe(
    SCENES.length,
  );
});

test('what cannot be a GIF is refused', () => {
  expect(() => renderGif([])).toThrow('at least one scene');
  expect(() => renderGif({ actions: '12' })).toThrow('replayScenes(replay)');
  expect(() => renderGif([renderRgb(SCENE)])).toThrow('env.scene()');
  expect(() => renderGif([SCENE, stillOf(builtInMaze('tiny'))])).toThrow('of one size');
  const corridor = stillOf(parseMaze(`%P${'.'.repeat(997)}%`));
  expect(() => renderGif([corridor], { tileSize: 70 })).toThrow('at most 65535');
  expect(() => renderGif(SCENES, { stepsPerSecond: 0 })).toThrow('"stepsPerSecond"');
});
