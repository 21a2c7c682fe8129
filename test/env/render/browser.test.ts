import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { builtInMaze } from '../../../env/mazes/built-in.js';
import { renderGif } from '../../../env/render/gif.js';
import { stillOf } from '../../../env/render/still.js';

test("a browser bundle reads a maze and makes the same GIF, with none of Node's globals", () => {
  const contents = `
    import { builtInMaze } from './env/mazes/built-in.ts';
    import { parseMaze } from './env/mazes/parse.ts';
    import { renderGif } from './env/render/gif.ts';
    import { stillOf } from './env/render/still.ts';
    results.gif = renderGif([stillOf(builtInMaze('tiny'))], { tileSize: 8 }).join();
    try { parseMaze('{"width": }'); } catch (error) { results.error = error.message; }`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    platform: 'browser',
    write: false,
  });
  const results = {};
  runInNewContext(outputFiles[0].text, { results, TextDecoder, TextEncoder });
  expect(results).toEqual({
    gif: renderGif([stillOf(builtInMaze('tiny'))], { tileSize: 8 }).join(),
    error: expect.stringContaining('line 1, column 11'),
  });
});
