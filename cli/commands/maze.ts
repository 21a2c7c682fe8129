import { Command } from 'commander';
import { BUILT_IN_MAZES, builtInMaze } from '../../env/mazes/built-in.js';
import { MAZE_FORMATS, type MazeFormat, type ParsedMaze, parseMaze } from '../../env/mazes/parse.js';
import { renderAnsiBoard } from '../../env/render/ansi.js';
import { renderRgb } from '../../env/render/rgb.js';
import { stillOf } from '../../env/render/still.js';
import { writeAtomically } from '../../files/write.js';
import { positiveFlag } from '../flags.js';
import { readMazeFile } from '../maze-file.js';
import { prepareToWrite } from '../output-path.js';
import { printJson, useColor } from '../output.js';
import { encodePng } from '../png.js';

interface Flags {
  format?: MazeFormat;
  png?: string;
  tileSize?: number;
  json?: boolean;
}

/** A wider maze would wrap in any terminal. */
const MAX_PRINTED_WIDTH = 150;

export const command = new Command('maze')
  .description('Draw a maze and report what is in it.')
  .argument('<file>', `a maze file, or one of: ${BUILT_IN_MAZES.join(', ')}`)
  .option('--format <format>', `read the file as ${MAZE_FORMATS.join(', ')} (default: detected)`)
  .option('--png <file>', 'also save a picture')
  .option('--tile-size <pixels>', 'the size of a tile in the picture', positiveFlag)
  .option('--json', 'print the report as JSON')
  .action((file: string, flags: Flags) => {
    const maze = load(file, flags.format);
    const { format, width, height, dots, powerPellets, warnings } = maze;
    const ghosts = maze.ghosts.length;
    for (const warning of warnings) console.error(`warning: ${warning}`);
    if (flags.png !== undefined) {
      prepareToWrite(flags.png, file);
      const picture = renderRgb(stillOf(maze), { tileSize: flags.tileSize, status: false });
      writeAtomically(flags.png, encodePng(picture));
    }
    if (flags.json) return printJson({ format, width, height, dots, powerPellets, ghosts, warnings });

    if (width <= MAX_PRINTED_WIDTH) console.log(renderAnsiBoard(stillOf(maze), useColor()));
    else if (flags.png === undefined) console.error('The maze is too wide to print. See it with --png FILE.');
    const contents = [counted(dots, 'dot'), counted(powerPellets, 'power pellet'), counted(ghosts, 'ghost')];
    if (maze.secondPlayer) contents.push("a second player's start");
    if (maze.route) contents.push(`a route of ${counted(maze.route.length, 'waypoint')}`);
    console.log(`${width}x${height}, ${format} format: ${contents.join(', ')}`);
  });

/** A built-in name wins, as it does for `--maze`. Write ./classic for a file of that name. */
function load(file: string, format: MazeFormat | undefined): ParsedMaze {
  if (BUILT_IN_MAZES.includes(file)) return builtInMaze(file);
  return parseMaze(readMazeFile(file).text, format);
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
