import { Cell, type Maze, type Point } from '../engine/maze.js';

/** A line such as `route: 1,1 9,1` beside a `lay` drawing, which gives what marks cannot. */
export interface Directive {
  readonly name: string;
  readonly value: string;
  readonly line: number;
}

const DIRECTIVE = /^\s*(route|fruit|no-up)\s*:(.*)$/i;

/**
 * Takes the directives out of a file, and leaves blank lines in their place so that line numbers hold.
 * A second line of one name continues the first.
 */
export function extractDirectives(lines: readonly string[]): { lines: string[]; directives: Directive[] } {
  const directives = new Map<string, Directive>();
  const rest = lines.map((text, index) => {
    const match = DIRECTIVE.exec(text);
    if (!match) return text;
    const name = match[1].toLowerCase();
    const { value = '', line = index + 1 } = directives.get(name) ?? {};
    directives.set(name, { name, value: `${value} ${match[2]}`, line });
    return '';
  });
  return { lines: rest, directives: [...directives.values()] };
}

export function applyDirective(maze: Maze, { name, value, line }: Directive): Maze {
  const points = readPoints(maze, value);
  if (typeof points === 'string') {
    return { ...maze, warnings: [...maze.warnings, `The ${name} at line ${line} is ignored: ${points}.`] };
  }
  if (name === 'route') return { ...maze, route: points };
  const landmark = name === 'fruit' ? { fruit: points[0] } : { noUp: points };
  return { ...maze, landmarks: { ...maze.landmarks, ...landmark } };
}

/** The tiles that a directive lists, or what is wrong with them. */
function readPoints({ width, height, cells }: Maze, value: string): Point[] | string {
  const points: Point[] = [];
  const pairs = value.split(',').map((part) => part.trim());
  for (const pair of pairs.join(',').split(/\s+/)) {
    const match = /^(\d{1,9}),(\d{1,9})$/.exec(pair);
    if (!match) return 'write tiles as x,y from 0,0 at the top left, with blanks between them';
    const [x, y] = [Number(match[1]), Number(match[2])];
    if (x >= width || y >= height) return `${pair} is outside the maze`;
    if (cells[y * width + x] === Cell.Wall) return `${pair} is a wall`;
    points.push([x, y]);
  }
  return points;
}
