import { z } from 'zod';
import { Cell, type Maze, type Point, type Start } from '../engine/maze.js';
import { PacmanGymError } from '../core/errors.js';
import { GHOST_NAMES } from '../engine/pacman-state.js';
import { validate } from '../core/validate.js';
import { checkFood, checkSize, finishMaze, listPlaces, locateInJson } from './checks.js';
import {
  directionSchema,
  pointListSchema,
  readBarriers,
  tileAt,
  wallListSchema,
  warnOfMisspeltFields,
} from './json.js';

const AS_MAP = 'Write "map" as [width, height, rows], with a number for each tile at rows[y][x]';
const AS_ACTOR = 'Write an actor as [x, y, direction], such as [1, 1, "right"]';

const sideSchema = z.int(AS_MAP).min(1);
const actorSchema = z.tuple([z.int(AS_ACTOR), z.int(AS_ACTOR), directionSchema], AS_ACTOR);
const stateSchema = z.object({
  map: z.tuple([sideSchema, sideSchema, z.array(z.array(z.number(AS_MAP), AS_MAP), AS_MAP)], AS_MAP),
  pacman: actorSchema.nullish(),
  blinky: actorSchema.nullish(),
  pinky: actorSchema.nullish(),
  inky: actorSchema.nullish(),
  clyde: actorSchema.nullish(),
  moreGhosts: z.array(actorSchema).optional(),
  doors: pointListSchema.optional(),
  barriers: wallListSchema.optional(),
});

/** The maze of a kata `PacManState`: its map, and where the actors stand and face. Counters are not read. */
export function mazeFromState(state: unknown): Maze {
  const fields = validate(stateSchema, state, 'state field');
  const [width, height, rows] = fields.map;
  checkSize(width, height);
  const size = { width, height };
  const { cells, warnings } = readMap(width, height, rows);
  for (const door of fields.doors ?? []) cells[tileAt(size, door, 'doors')] = Cell.Door;

  const startOf = ([x, y, heading]: z.infer<typeof actorSchema>, field: string): Start => {
    const cell = cells[tileAt(size, [x, y], field)];
    if (cell === Cell.Wall || (cell === Cell.Door && field === 'pacman')) {
      throw new PacmanGymError(`"${field}" is in a wall, at [${x}, ${y}]. Move it to an open tile.`);
    }
    return { at: [x, y], heading };
  };
  if (!fields.pacman) {
    throw new PacmanGymError('The maze has no Pac-Man. Give his start as "pacman": [x, y, direction].');
  }
  const maze: Maze = {
    ...size,
    cells,
    ...(fields.barriers?.length && { barriers: readBarriers(size, fields.barriers, 'barriers') }),
    wraps: false,
    pacman: startOf(fields.pacman, 'pacman'),
    ghosts: [
      ...GHOST_NAMES.flatMap((name, role) =>
        fields[name] ? [{ ...startOf(fields[name], name), role }] : [],
      ),
      ...(fields.moreGhosts ?? []).map((ghost, index) => ({
        ...startOf(ghost, 'moreGhosts'),
        role: GHOST_NAMES.length + index,
      })),
    ],
    warnings: [...warnings, ...warnOfMisspeltFields(state as object, stateSchema)],
  };
  checkFood(maze, 'Put a dot (2) or a super dot (3) in "map".');
  return finishMaze(maze, locateInJson);
}

function readMap(width: number, height: number, rows: number[][]): { cells: Uint8Array; warnings: string[] } {
  const uneven = rows.findIndex((row) => row.length !== width);
  if (rows.length !== height || uneven >= 0) {
    const found = uneven >= 0 ? `row ${uneven} has ${rows[uneven].length} tiles` : `has ${rows.length} rows`;
    throw new PacmanGymError(`"map" says that it is ${width}x${height}, but ${found}. ${AS_MAP}.`);
  }
  const cells = new Uint8Array(width * height);
  const unknown: Point[] = [];
  rows.forEach((row, y) =>
    row.forEach((value, x) => {
      const isKnown = Number.isInteger(value) && value >= Cell.Wall && value <= Cell.PowerPellet;
      cells[y * width + x] = isKnown ? value : Cell.Floor;
      if (!isKnown) unknown.push([x, y]);
    }),
  );
  const warning = `Unknown tile number (not 0 to 3) read as floor, at ${listPlaces(unknown, locateInJson)}.`;
  return { cells, warnings: unknown.length > 0 ? [warning] : [] };
}
