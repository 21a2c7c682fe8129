import { Cell, type Maze, type Point, type Start } from '../engine/maze.js';
import { PacmanGymError, show } from '../core/errors.js';
import { checkFood, finishMaze, listPlaces, type Locate, reachableTiles } from './checks.js';
import { isKnownMark, isWall, type Legend, LEGENDS, type TextFormat } from './legends.js';
import { applyDirective, extractDirectives } from './directives.js';
import { type Drawing, findDrawing, normalizeRows } from './drawing.js';

const UNKNOWN_MARKS_LISTED = 10;

/** The commonest wall mark decides, so that a title may hold any of the others. */
export function detectTextFormat(lines: readonly string[]): TextFormat {
  const text = lines.join('');
  const [percents, hashes, crosses] = ['%', '#', 'X'].map(
    (mark) => text.length - text.replaceAll(mark, '').length,
  );
  if (percents + hashes + crosses === 0) {
    throw new PacmanGymError(
      `The maze ${text.trim() === '' ? 'is empty: it ' : ''}has no known wall mark. ` +
        'Draw walls with "%" (lay), "#" (lvl) or "X" (jumanji), ' +
        'or give a kata or cells maze as JSON.',
    );
  }
  if (crosses > percents + hashes) return 'jumanji';
  if (percents >= hashes) return 'lay';
  const { top, end } = findDrawing(lines, LEGENDS.lvl);
  return lines.slice(top, end).some((line) => line.includes('@')) ? 'lvl' : 'lay';
}

export function readTextMaze(source: readonly string[], format: TextFormat): Maze {
  const legend: Legend = LEGENDS[format];
  const { lines, directives } =
    format === 'lay' ? extractDirectives(source) : { lines: source, directives: [] };
  const drawing = extractDrawing(lines, format);
  const { locate } = drawing;
  const { cells, places } = readMarks(drawing, legend);

  const pacmen = places.get(legend.pacman) ?? [];
  if (pacmen.length === 0) {
    throw new PacmanGymError(
      `The maze has no Pac-Man. Mark his start with "${legend.pacman}" (it was read as the ${format} format).`,
    );
  }
  if (pacmen.length > 1) {
    throw new PacmanGymError(
      `The maze has ${pacmen.length === 2 ? 'two' : pacmen.length} Pac-Men, at ${listPlaces(pacmen, locate)}. ` +
        `Keep one "${legend.pacman}".`,
    );
  }
  const warnings = [...drawing.warnings, ...warnOfUnknownMarks(places, legend, locate)];
  const [secondPlayer, ...spares] = places.get(legend.secondPlayer ?? '') ?? [];
  if (spares.length > 0) {
    warnings.push(`A spare start for the second player was read as floor, at ${listPlaces(spares, locate)}.`);
  }
  const maze: Maze = {
    width: drawing.width,
    height: drawing.rows.length,
    cells,
    wraps: true,
    pacman: { at: pacmen[0] },
    ghosts: orderGhosts(places, legend),
    ...(secondPlayer && { secondPlayer }),
    warnings,
  };
  checkFood(maze, legend.foodHint);
  warnings.push(...warnOfGaps(maze, drawing, legend));
  return finishMaze(directives.reduce(applyDirective, maze), locate);
}

function extractDrawing(lines: readonly string[], format: TextFormat): Drawing {
  const legend: Legend = LEGENDS[format];
  const { top, end } = findDrawing(lines, legend);
  const drawn = lines.slice(top, end);
  if (!Array.from(legend.walls).some((mark) => drawn.some((line) => line.includes(mark)))) {
    throw new PacmanGymError(
      `The maze has no known wall mark in a row of tiles. The ${format} format draws walls with "${legend.walls[0]}".`,
    );
  }
  return normalizeRows(drawn, top, legend);
}

/** The cells, and where each mark that is not a plain tile stands. */
function readMarks(
  { rows, width }: Drawing,
  legend: Legend,
): { cells: Uint8Array; places: Map<string, Point[]> } {
  const cells = new Uint8Array(width * rows.length);
  const places = new Map<string, Point[]>();
  rows.forEach((row, y) => {
    for (let x = 0; x < width; x++) {
      const mark = row[x] ?? ' ';
      const cell: Cell | undefined = isWall(legend, mark) ? Cell.Wall : legend.tiles[mark];
      cells[y * width + x] = cell ?? legend.ground;
      if (cell !== undefined) continue;
      if (!places.has(mark)) places.set(mark, []);
      places.get(mark)?.push([x, y]);
    }
  });
  return { cells, places };
}

function orderGhosts(places: ReadonlyMap<string, Point[]>, legend: Legend): Start[] {
  const breakTie = ([ax, ay]: Point, [bx, by]: Point): number =>
    legend.ties === 'reading order' ? ay - by || ax - bx : ax - bx || by - ay;
  return Object.entries(legend.ghosts)
    .flatMap(([mark, rank]) => (places.get(mark) ?? []).map((at) => ({ rank, at })))
    .sort((a, b) => a.rank - b.rank || breakTie(a.at, b.at))
    .map(({ at }) => ({ at }));
}

function warnOfUnknownMarks(places: ReadonlyMap<string, Point[]>, legend: Legend, locate: Locate): string[] {
  const unknown = [...places].filter(([mark]) => !isKnownMark(legend, mark));
  const warnings = unknown
    .slice(0, UNKNOWN_MARKS_LISTED)
    .map(
      ([mark, points]) =>
        `Unknown mark ${show(mark)} read as floor, at ${listPlaces(points, locate)}.${adviceOn(mark, legend)}`,
    );
  const others = unknown.length - warnings.length;
  return others > 0 ? [...warnings, `${others} more unknown marks were read as floor.`] : warnings;
}

function adviceOn(mark: string, legend: Legend): string {
  if (mark === '\t') return ' A tab counts as one tile, so use spaces.';
  const meant = [mark.toLowerCase(), mark.toUpperCase()].find((other) => isKnownMark(legend, other));
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}

/** A row that begins with a wall is no tunnel, so if it lets Pac-Man out on the right, a mark was lost. */
function warnOfGaps(maze: Maze, { rows, width, locate }: Drawing, legend: Legend): string[] {
  const ends = rows.flatMap((row, y): Point[] =>
    row.length < width && isWall(legend, row[0]) ? [[row.length, y]] : [],
  );
  if (ends.length === 0) return [];
  const reached = reachableTiles(maze);
  const gaps = ends.filter(([x, y]) => reached[y * width + x]);
  if (gaps.length === 0) return [];
  return [`A short row leaves a gap in the border, at ${listPlaces(gaps, locate)}. Close it with a wall.`];
}
