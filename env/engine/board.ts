import { BoardTables, Scalar, Mark, fillTables, tableBytes } from './board-tables.js';
import { DIRECTION_NAMES, Direction, allows } from './direction.js';
import {
  type SearchSpace,
  TIE_ORDER,
  type Tile,
  UNREACHABLE,
  createSearchSpace,
  distancesTo,
  firstStepToGoal,
  isCloser,
} from './grid.js';
import type { Maze, Point, Start } from './maze.js';

export interface Place {
  readonly tile: Tile;
  readonly heading: Direction;
}

export interface GhostPlace extends Place {
  /** Which ghost this is, from 0 for Blinky. */
  readonly role: number;
}

/** Memory that one board after another reuses, and the function that fills in its tables. */
export interface BoardStorage {
  readonly tables: BoardTables;
  fill(tables: BoardTables): void;
}

/** Each table of distances costs four bytes a tile, so a long route on a huge maze must not keep them all. */
const MAX_CACHED_PATHS = 16;

let boardsMade = 0;
let sharedSpace: SearchSpace | undefined;

function newStorage({ width, height, cells }: Maze, ghosts: number): BoardStorage {
  if (!sharedSpace || sharedSpace.distances.length < cells.length)
    sharedSpace = createSearchSpace(cells.length, (length) => new Int32Array(length));
  const space = sharedSpace;
  return {
    tables: new BoardTables(width, height, ghosts, new Uint8Array(tableBytes(cells.length, ghosts))),
    fill: (tables) => fillTables(tables, space),
  };
}

/** A maze as a read-only graph, built once. Walls, walls between cells and tunnels are all just exits. */
export class Board {
  /** Tells boards apart, for caches in compiled code. It is never 0. */
  readonly serial = (boardsMade++ % 2 ** 30) + 1;
  readonly x: Int32Array;
  readonly y: Int32Array;
  /** The neighbour at `tile * 4 + direction`. */
  readonly next: Int32Array;
  /** Pac-Man's exits from each tile. */
  readonly exits: Uint8Array;
  /** The same for ghosts, except that each tile of the house has one exit: the way out. */
  readonly ghostExits: Uint8Array;
  /** Exits through doors both ways, for eyes going home. */
  readonly eyeExits: Uint8Array;
  readonly marks: Uint8Array;
  /** The number of the dot or power pellet on each tile, or -1. */
  readonly dotAt: Int32Array;
  /** The tile of each dot and power pellet, in reading order. */
  readonly dotTiles: Int32Array;
  readonly pelletTiles: Int32Array;
  readonly pacman: Place;
  /** A heading is `None` where the maze gives none. */
  readonly ghosts: readonly GhostPlace[];
  readonly fruitTile: Tile;
  /** Whether a tunnel joins the left and right borders, and the top and bottom ones. */
  readonly wrapsAcross: boolean;
  readonly wrapsDown: boolean;
  /** For each ghost, the packed distance home from each tile. A huge board has none. */
  private readonly homeDistances: Uint8Array;
  private readonly houseCentre: Tile;
  private paths: Map<Tile, Int32Array> | null = null;
  private lastingCopy: Board | null;

  /** A board in `storage` is valid only until the next is built there. So are its maze's cells, which may lie there too. */
  constructor(
    readonly maze: Maze,
    private readonly starts: readonly Start[],
    private readonly tunnels: boolean,
    storage?: BoardStorage,
  ) {
    this.pacman = { tile: this.tileAt(maze.pacman.at), heading: headingOf(maze.pacman, Direction.Left) };
    this.ghosts = starts.map((start, index) => ({
      tile: this.tileAt(start.at),
      heading: headingOf(start, Direction.None),
      role: start.role ?? index,
    }));
    this.lastingCopy = storage ? null : this;

    const { tables, fill } = storage ?? newStorage(maze, starts.length);
    const { scalars } = tables;
    if (tables.cells !== maze.cells) tables.cells.set(maze.cells);
    if (maze.barriers) tables.barriers.set(maze.barriers);
    scalars[Scalar.HasTunnels] = Number(tunnels && maze.wraps);
    scalars[Scalar.HasBarriers] = Number(maze.barriers !== undefined);
    scalars[Scalar.PacmanTile] = this.pacman.tile;
    scalars[Scalar.Ghosts] = starts.length;
    for (let ghost = 0; ghost < starts.length; ghost++)
      scalars[Scalar.GhostTiles + ghost] = this.ghosts[ghost].tile;
    fill(tables);

    ({ x: this.x, y: this.y, next: this.next } = tables.grid);
    ({ exits: this.exits, ghostExits: this.ghostExits, eyeExits: this.eyeExits, marks: this.marks } = tables);
    ({ dotAt: this.dotAt, homeDistances: this.homeDistances } = tables);
    this.dotTiles = tables.dotTiles.subarray(0, scalars[Scalar.Dots]);
    this.pelletTiles = tables.pelletsAndDoors.subarray(0, scalars[Scalar.Pellets]);
    this.wrapsAcross = scalars[Scalar.WrapsAcross] === 1;
    this.wrapsDown = scalars[Scalar.WrapsDown] === 1;
    this.houseCentre = scalars[Scalar.HouseCentre];
    const { noUp, fruit } = maze.landmarks ?? {};
    for (const point of noUp ?? []) this.marks[this.tileAt(point)] |= Mark.NoUp;
    this.fruitTile = fruit ? this.tileAt(fruit) : scalars[Scalar.BelowHouse];
  }

  /** This board, or a copy if its memory will be reused. Use it for whatever outlives the episode. */
  lasting(): Board {
    const { maze } = this;
    return (this.lastingCopy ??= new Board(
      { ...maze, cells: maze.cells.slice() },
      this.starts,
      this.tunnels,
    ));
  }

  tileAt(point: Point): Tile {
    return point[1] * this.maze.width + point[0];
  }

  /** Steps from each tile to `goal` on Pac-Man's side of the doors. */
  distancesTo(goal: Tile): Int32Array {
    return this.distances(goal, false);
  }

  /** The first step of the shortest path home for a ghost's eyes, and `None` once there. */
  wayHome(ghostIndex: number, tile: Tile): Direction {
    const { homeDistances, next } = this;
    const row = ghostIndex * this.marks.length;
    if (homeDistances.length === 0) return this.searchWayHome(ghostIndex, tile);
    for (const direction of TIE_ORDER) {
      const ahead = homeDistances[row + next[tile * 4 + direction]];
      if (allows(this.eyeExits[tile], direction) && isCloser(ahead, homeDistances[row + tile]))
        return direction;
    }
    return Direction.None;
  }

  /** @host A huge board finds these paths on demand, which allocates. */
  private searchWayHome(ghostIndex: number, tile: Tile): Direction {
    const start = this.ghosts[ghostIndex].tile;
    const isOwnHome = this.marks[start] & Mark.House || this.houseCentre < 0;
    let distances = this.distances(isOwnHome ? start : this.houseCentre, true);
    if (distances[tile] === UNREACHABLE) distances = this.distances(start, true);
    return firstStepToGoal(tile, distances, this.eyeExits, this.next);
  }

  /** Steps from each tile to `goal`. */
  private distances(goal: Tile, throughDoors: boolean): Int32Array {
    const paths = (this.paths ??= new Map());
    const key = throughDoors ? goal : ~goal;
    let distances = paths.get(key);
    if (distances === undefined) {
      if (paths.size >= MAX_CACHED_PATHS + this.ghosts.length) paths.clear();
      distances = distancesTo([goal], throughDoors ? this.eyeExits : this.exits, this.next);
      paths.set(key, distances);
    }
    return distances;
  }
}

const headingOf = ({ heading }: Start, otherwise: Direction): Direction =>
  heading ? DIRECTION_NAMES.indexOf(heading) : otherwise;
