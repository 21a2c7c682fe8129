// What the page takes from the built package beyond its public exports.
export { BUILT_IN_AGENTS } from '../dist/agents/built-in.js';
export { chooseGame } from '../dist/agents/game-choice.js';
export { turnsOf } from '../dist/agents/play.js';
export { evaluationSeed } from '../dist/evaluation/run.js';
export { CATALOG } from '../dist/env/config/catalog.js';
export { Board as MazeGraph } from '../dist/env/engine/board.js';
export { UNREACHABLE } from '../dist/env/engine/grid.js';
export { BUILT_IN_MAZES, builtInMaze } from '../dist/env/mazes/built-in.js';
export { decodeText } from '../dist/env/mazes/decode.js';
export { generateMaze } from '../dist/env/mazes/generate.js';
export { ghostColor } from '../dist/env/render/palette.js';
export { sceneBetween } from '../dist/env/render/tween.js';
export { kindOfFile } from '../dist/env/core/stored.js';
