import { printParseErrorCode, visit } from 'jsonc-parser';
import { z } from 'zod';
import { DIRECTION_NAMES, DX, DY, opposite } from '../engine/direction.js';
import type { Point } from '../engine/maze.js';
import { nearest, PacmanGymError, show } from '../core/errors.js';

const AS_POINT = 'Write a place as [x, y], in whole numbers';
const AS_WALLS = 'Write walls as [{ "position": [x, y], "walls": [direction, ...] }, ...]';

export const pointSchema = z.tuple([z.int(AS_POINT), z.int(AS_POINT)], AS_POINT);
export const pointListSchema = z.array(pointSchema, 'Write places as [[x, y], ...]');
export const directionSchema = z
  .string(`A direction is one of: ${DIRECTION_NAMES.join(', ')}`)
  .trim()
  .toLowerCase()
  .pipe(z.enum(DIRECTION_NAMES));
export const wallListSchema = z.array(
  z.object({ position: pointSchema, walls: z.array(directionSchema, AS_WALLS) }, AS_WALLS),
  AS_WALLS,
);

export interface Size {
  readonly width: number;
  readonly height: number;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new PacmanGymError(
      `The maze is damaged JSON${describeSyntaxError(text)}. Mend it, or save it again.`,
    );
  }
}

/** `JSON.parse` does not always say where it stopped. */
function describeSyntaxError(text: string): string {
  let damage = '';
  const onError = (code: number, _offset: number, _length: number, line: number, column: number): void => {
    const words = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
    damage ||= ` at line ${line + 1}, column ${column + 1}: ${words.toLowerCase()}`;
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch (error) {
    // Thousands of open brackets overflow the stack. The text is still damaged JSON, with no place to name.
    if (!(error instanceof RangeError)) throw error;
  }
  return damage;
}

/** Other fields are ignored, so a misspelt "Blinky" or "power" would lose a part of the maze unnoticed. */
export function warnOfMisspeltFields(data: object, schema: z.ZodObject): string[] {
  const absent = Object.keys(schema.shape).filter((field) => !(field in data));
  const others = Object.keys(data).filter((field) => !Object.hasOwn(schema.shape, field));
  return absent.flatMap((meant) => {
    const field = others.find((other) => nearest(other, [meant]));
    return field ? [`The field ${show(field)} is ignored. Did you mean "${meant}"?`] : [];
  });
}

/** The tile at a point that a JSON field gives. */
export function tileAt({ width, height }: Size, [x, y]: Point, field: string): number {
  if (x < 0 || x >= width || y < 0 || y >= height) {
    throw new PacmanGymError(
      `"${field}" has [${x}, ${y}], outside the ${width}x${height} maze. ` +
        `Positions run from [0, 0] to [${width - 1}, ${height - 1}].`,
    );
  }
  return y * width + x;
}

/** `Maze.barriers` from a list in which a wall may be named from either side. */
export function readBarriers(size: Size, list: z.infer<typeof wallListSchema>, field: string): Uint8Array {
  const barriers = new Uint8Array(size.width * size.height);
  for (const { position, walls } of list) {
    const tile = tileAt(size, position, field);
    for (const name of walls) {
      const direction = DIRECTION_NAMES.indexOf(name);
      const x = position[0] + DX[direction];
      const y = position[1] + DY[direction];
      barriers[tile] |= 1 << direction;
      if (x < 0 || x >= size.width || y < 0 || y >= size.height) continue;
      barriers[y * size.width + x] |= 1 << opposite(direction);
    }
  }
  return barriers;
}
