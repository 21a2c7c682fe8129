// Works out a board's tables from its cells. It allocates nothing, and is compiled for the sake of generated mazes.
import { Direction, allows, countOf, firstOf, lastOf, opposite, without } from './direction.js';
import {
  type Grid,
  Packed,
  type SearchSpace,
  type Tile,
  UNREACHABLE,
  firstStepToGoal,
  gridOf,
  packDistances,
  breadthFirstSearch,
} from './grid.js';
import { Cell, MAX_GHOSTS } from './maze.js';

/** What is special about a tile. */
export const enum Mark {
  /** The mouth of a tunnel, up to the first junction. */
  Slow = 1,
  NoUp = 2,
  /** Inside the ghost house, or its door. */
  House = 4,
}

/** Indexes into `BoardTables.scalars`. */
export const enum Scalar {
  // The inputs of `fillTables`.
  HasTunnels,
  HasBarriers,
  PacmanTile,
  Ghosts,
  // Its outputs.
  Dots,
  Pellets,
  Doors,
  WrapsAcross,
  WrapsDown,
  /** The first open tile straight below the house's door, or else Pac-Man's start. */
  BelowHouse,
  /** A tile inside the house, or -1. */
  HouseCentre,
  /** Where each ghost's start is listed. */
  GhostTiles,
  Size = GhostTiles + MAX_GHOSTS,
}

/** A board with more ghosts times tiles than this finds its eyes' paths on demand. */
const MAX_HOME_BYTES = 1 << 16;

const homeBytes = (tiles: number, ghosts: number): number =>
  ghosts * tiles <= MAX_HOME_BYTES ? ghosts * tiles : 0;

export const tableBytes = (tiles: number, ghosts: number): number =>
  4 * Scalar.Size + 18 * tiles + homeBytes(tiles, ghosts);

/** Room for the tables of any board of one size. `Board` says what each holds. */
export class BoardTables {
  readonly grid: Grid;
  readonly scalars: Int32Array;
  readonly dotAt: Int32Array;
  readonly dotTiles: Int32Array;
  /** The tiles of the power pellets from the front, and those of the doors from the back. */
  readonly pelletsAndDoors: Int32Array;
  readonly cells: Uint8Array;
  readonly exits: Uint8Array;
  readonly ghostExits: Uint8Array;
  readonly marks: Uint8Array;
  readonly eyeExits: Uint8Array;
  readonly barriers: Uint8Array;
  readonly homeDistances: Uint8Array;

  /** They all share `bytes`, since many small buffers slow the garbage collector. */
  constructor(width: number, height: number, ghosts: number, { buffer, byteOffset }: Uint8Array) {
    const tiles = width * height;
    let at = byteOffset;
    const words = (length: number): Int32Array =>
      new Int32Array(buffer, (at += 4 * length) - 4 * length, length);
    const bytes = (length: number): Uint8Array => new Uint8Array(buffer, (at += length) - length, length);
    this.grid = gridOf(width, height);
    this.pelletsAndDoors = words(tiles);
    this.scalars = words(Scalar.Size);
    this.dotTiles = words(tiles);
    this.dotAt = words(tiles);
    this.cells = bytes(tiles);
    this.exits = bytes(tiles);
    this.ghostExits = bytes(tiles);
    this.marks = bytes(tiles);
    this.eyeExits = bytes(tiles);
    this.barriers = bytes(tiles);
    this.homeDistances = bytes(homeBytes(tiles, ghosts));
  }
}

/** The cells, any barriers and the input scalars must have been written. */
export function fillTables(tables: BoardTables, space: SearchSpace): void {
  const openTiles = listOpenTiles(tables.cells, space.queue);
  listContents(tables, space.queue, openTiles);
  findExits(tables, space.queue, openTiles);
  closeDoors(tables);
  markHouse(tables, space);
  markTunnels(tables);
  findWaysHome(tables, space);
}

const doorAt = ({ pelletsAndDoors }: BoardTables, door: number): Tile =>
  pelletsAndDoors[pelletsAndDoors.length - 1 - door];

function listOpenTiles(cells: Uint8Array, list: Int32Array): number {
  let count = 0;
  for (let tile = 0; tile < cells.length; tile++) {
    list[count] = tile;
    count += Number(cells[tile] !== Cell.Wall);
  }
  return count;
}

function listContents(
  { cells, dotAt, dotTiles, pelletsAndDoors, scalars }: BoardTables,
  open: Int32Array,
  count: number,
): void {
  let dots = 0;
  scalars[Scalar.Pellets] = scalars[Scalar.Doors] = 0;
  dotAt.fill(-1);
  for (let index = 0; index < count; index++) {
    const tile = open[index];
    const cell = cells[tile];
    if (cell === Cell.Door) pelletsAndDoors[pelletsAndDoors.length - ++scalars[Scalar.Doors]] = tile;
    else if (cell !== Cell.Floor) dotTiles[(dotAt[tile] = dots++)] = tile;
    if (cell === Cell.PowerPellet) pelletsAndDoors[scalars[Scalar.Pellets]++] = tile;
  }
  scalars[Scalar.Dots] = dots;
}

function findExits(
  { cells, barriers, eyeExits, scalars, grid }: BoardTables,
  open: Int32Array,
  count: number,
): void {
  const { width, height, x, y, next } = grid;
  // A board one or two tiles across has no room for a tunnel: both ends would be neighbours already.
  const lastColumn = scalars[Scalar.HasTunnels] && width > 2 ? width : width - 1;
  const lastRow = scalars[Scalar.HasTunnels] && height > 2 ? height : height - 1;
  const hasBarriers = scalars[Scalar.HasBarriers] === 1;
  eyeExits.fill(0);
  for (let index = 0; index < count; index++) {
    const tile = open[index];
    const right = next[tile * 4 + Direction.Right];
    const below = next[tile * 4 + Direction.Down];
    const unbarred = hasBarriers ? ~barriers[tile] : -1;
    const goesRight =
      Number(cells[right] !== Cell.Wall) & Number(x[tile] < lastColumn) & (unbarred >> Direction.Right);
    const goesDown =
      Number(cells[below] !== Cell.Wall) & Number(y[tile] < lastRow) & (unbarred >> Direction.Down);
    eyeExits[tile] |= (goesRight << Direction.Right) | (goesDown << Direction.Down);
    eyeExits[right] |= goesRight << Direction.Left;
    eyeExits[below] |= goesDown << Direction.Up;
  }
}

function closeDoors(tables: BoardTables): void {
  const { exits } = tables;
  exits.set(tables.eyeExits);
  for (let door = 0; door < tables.scalars[Scalar.Doors]; door++) {
    exits[doorAt(tables, door)] = 0;
    for (let direction = Direction.Up; direction < Direction.None; direction++) {
      const neighbour = tables.grid.next[doorAt(tables, door) * 4 + direction];
      exits[neighbour] = without(exits[neighbour], opposite(direction));
    }
  }
}

/** Marks all that lies behind a door from Pac-Man, and leads the ghosts out of it. */
function markHouse(tables: BoardTables, { distances, queue }: SearchSpace): void {
  const { exits, eyeExits, ghostExits, marks, scalars } = tables;
  const { next, width } = tables.grid;
  ghostExits.set(exits);
  marks.fill(0);
  scalars[Scalar.BelowHouse] = scalars[Scalar.PacmanTile];
  if (scalars[Scalar.Doors] === 0) return;
  distances[(queue[0] = scalars[Scalar.PacmanTile])] = 0;
  breadthFirstSearch(distances, queue, 1, exits, next);
  let below = doorAt(tables, 0);
  while (below < exits.length && distances[below] === UNREACHABLE) below += width;
  if (below < exits.length) scalars[Scalar.BelowHouse] = below;

  let end = 0;
  for (let door = 0; door < scalars[Scalar.Doors]; door++) {
    const way = firstStepToGoal(doorAt(tables, door), distances, eyeExits, next);
    if (way !== Direction.None) queue[end++] = leadOut(tables, doorAt(tables, door), way);
  }
  for (let head = 0; head < end; head++) {
    for (let open = eyeExits[queue[head]]; open !== 0; open &= open - 1) {
      const neighbour = next[queue[head] * 4 + firstOf(open)];
      if (distances[neighbour] === UNREACHABLE && !(marks[neighbour] & Mark.House))
        queue[end++] = leadOut(tables, neighbour, opposite(firstOf(open)));
    }
  }
  distances.fill(UNREACHABLE, 0, exits.length);
}

function leadOut({ marks, ghostExits }: BoardTables, tile: Tile, direction: Direction): Tile {
  marks[tile] |= Mark.House;
  ghostExits[tile] = 1 << direction;
  return tile;
}

function markTunnels(tables: BoardTables): void {
  const { exits, scalars } = tables;
  const { width, height } = tables.grid;
  scalars[Scalar.WrapsAcross] = scalars[Scalar.WrapsDown] = 0;
  for (let mouth = 0; mouth < exits.length; mouth += width) {
    if (!allows(exits[mouth], Direction.Left)) continue;
    scalars[Scalar.WrapsAcross] = 1;
    markTunnel(tables, mouth, Direction.Right);
    markTunnel(tables, mouth + width - 1, Direction.Left);
  }
  for (let mouth = 0; mouth < width; mouth++) {
    if (!allows(exits[mouth], Direction.Up)) continue;
    scalars[Scalar.WrapsDown] = 1;
    markTunnel(tables, mouth, Direction.Down);
    markTunnel(tables, (height - 1) * width + mouth, Direction.Up);
  }
}

/** @outOfLine */
function markTunnel({ exits, marks, grid }: BoardTables, mouth: Tile, inwards: Direction): void {
  let heading = inwards;
  for (let tile = mouth; countOf(exits[tile]) === 2 && !(marks[tile] & Mark.Slow);) {
    marks[tile] |= Mark.Slow;
    heading = lastOf(without(exits[tile], opposite(heading)));
    tile = grid.next[tile * 4 + heading];
  }
}

/** A ghost that starts outside the house revives in it, where the maze has one within reach. */
function findWaysHome(tables: BoardTables, space: SearchSpace): void {
  const { homeDistances, eyeExits, marks, scalars } = tables;
  const { next } = tables.grid;
  const centre = (scalars[Scalar.HouseCentre] = houseCentre(tables));
  const tiles = marks.length;
  if (homeDistances.length < scalars[Scalar.Ghosts] * tiles) return;
  homeDistances.fill(Packed.Unreachable);
  for (let ghost = 0, at = 0, lastHome = -1; ghost < scalars[Scalar.Ghosts]; ghost++, at += tiles) {
    const start = scalars[Scalar.GhostTiles + ghost];
    const home = marks[start] & Mark.House || centre < 0 ? start : centre;
    if (home === lastHome) homeDistances.copyWithin(at, at - tiles, at);
    else packDistances(homeDistances, at, home, eyeExits, next, space);
    const isCutOff = homeDistances[at + start] === Packed.Unreachable;
    if (isCutOff) packDistances(homeDistances, at, start, eyeExits, next, space);
    lastHome = isCutOff ? -1 : home;
  }
}

function houseCentre(tables: BoardTables): Tile {
  const { cells, marks, eyeExits, scalars } = tables;
  for (let ghost = 0; ghost < scalars[Scalar.Ghosts]; ghost++)
    if (marks[scalars[Scalar.GhostTiles + ghost]] & Mark.House) return scalars[Scalar.GhostTiles + ghost];
  for (let door = 0; door < scalars[Scalar.Doors]; door++) {
    for (let open = eyeExits[doorAt(tables, door)]; open !== 0; open &= open - 1) {
      const tile = tables.grid.next[doorAt(tables, door) * 4 + firstOf(open)];
      if (marks[tile] & Mark.House && cells[tile] !== Cell.Door) return tile;
    }
  }
  return -1;
}
