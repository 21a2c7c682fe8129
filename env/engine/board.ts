import { DIRECTION_NAMES, Direction, allows, countOf, lastOf, opposite, without } from './direction.js';
import { type Tile, UNREACHABLE, distancesTo, downhill, gridOf } from './grid.js';
import { Cell, type Maze, type Point, type Start } from './maze.js';

/** What is special about a tile. */
export const enum Mark {
  /** The mouth of a tunnel, up to the first junction. */
  Slow = 1,
  NoUp = 2,
  /** Inside the ghost house, or its door. */
  House = 4,
}

export interface Place {
  readonly tile: Tile;
  readonly heading: Direction;
}

export interface GhostPlace extends Place {
  /** Which ghost this is, from 0 for Blinky. */
  readonly role: number;
}

/** Each costs four bytes a tile, so a long patrol route on a huge maze must not keep them all. */
const MAX_CACHED_PATHS = 16;

/** A maze as a read-only graph, built once. Walls, walls between cells and tunnels are all just exits. */
export class Board {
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
  readonly dotTiles: Tile[] = [];
  readonly pelletTiles: Tile[] = [];
  readonly pacman: Place;
  /** A heading is `None` where the maze gives none. */
  readonly ghosts: readonly GhostPlace[];
  readonly fruitTile: Tile;
  /** Whether a tunnel joins the left and right borders, and the top and bottom ones. */
  wrapsAcross = false;
  wrapsDown = false;
  private readonly doors: Tile[] = [];
  private readonly paths = new Map<Tile, Int32Array>();

  constructor(
    readonly maze: Maze,
    ghosts: readonly Start[],
    tunnels: boolean,
  ) {
    const { cells, landmarks } = maze;
    ({ x: this.x, y: this.y, next: this.next } = gridOf(maze.width, maze.height));
    this.pacman = this.placeOf(maze.pacman, Direction.Left);
    this.ghosts = ghosts.map((start, index) => {
      const { tile, heading } = this.placeOf(start, Direction.None);
      return { tile, heading, role: start.role ?? index };
    });

    // The tables share a buffer, since a generated maze's board lasts one episode and each buffer is slow to collect.
    // So compiled code cannot read their `length`.
    const buffer = new ArrayBuffer(8 * cells.length);
    const table = (index: number): Uint8Array =>
      new Uint8Array(buffer, (4 + index) * cells.length, cells.length);
    this.dotAt = new Int32Array(buffer, 0, cells.length).fill(-1);
    this.marks = table(0);
    this.exits = table(1);
    this.ghostExits = table(2);
    this.eyeExits = table(3);
    for (let tile = 0; tile < cells.length; tile++) {
      const cell = cells[tile];
      if (cell === Cell.Dot || cell === Cell.PowerPellet) this.dotAt[tile] = this.dotTiles.push(tile) - 1;
      if (cell === Cell.PowerPellet) this.pelletTiles.push(tile);
      if (cell === Cell.Door) this.doors.push(tile);
    }

    this.findExits(tunnels && maze.wraps);
    this.closeDoors();
    this.markHouse();
    this.markTunnels();
    for (const point of landmarks?.noUp ?? []) this.marks[this.tileAt(point)] |= Mark.NoUp;
    this.fruitTile = landmarks?.fruit ? this.tileAt(landmarks.fruit) : this.belowHouse();
  }

  tileAt([x, y]: Point): Tile {
    return y * this.maze.width + x;
  }

  /** Steps from each tile to `goal`, for a walker with these exits. */
  private distances(goal: Tile, throughDoors: boolean): Int32Array {
    const key = throughDoors ? goal : ~goal;
    let distances = this.paths.get(key);
    if (distances === undefined) {
      if (this.paths.size >= MAX_CACHED_PATHS + this.ghosts.length) this.paths.clear();
      distances = distancesTo([goal], throughDoors ? this.eyeExits : this.exits, this.next);
      this.paths.set(key, distances);
    }
    return distances;
  }

  /** Steps from each tile to `goal` on Pac-Man's side of the doors. */
  distancesTo(goal: Tile): Int32Array {
    return this.distances(goal, false);
  }

  /**
   * The first step of the shortest path home for a ghost's eyes, and `None` once there.
   * @host Its paths are worked out on demand, so compiled code calls back to JavaScript for it.
   */
  wayHome(ghostIndex: number, tile: Tile): Direction {
    const start = this.ghosts[ghostIndex].tile;
    // A ghost that starts outside the house revives in it, where the maze has one within reach.
    let distances = this.distances(this.marks[start] & Mark.House ? start : this.houseCentre(start), true);
    if (distances[tile] === UNREACHABLE) distances = this.distances(start, true);
    return downhill(tile, distances, this.eyeExits, this.next);
  }

  private houseCentre(otherwise: Tile): Tile {
    for (const { tile } of this.ghosts) if (this.marks[tile] & Mark.House) return tile;
    for (const door of this.doors) {
      for (let direction = Direction.Up; direction < Direction.None; direction++) {
        const tile = this.next[door * 4 + direction];
        const isInside = this.marks[tile] & Mark.House && this.maze.cells[tile] !== Cell.Door;
        if (isInside && allows(this.eyeExits[door], direction)) return tile;
      }
    }
    return otherwise;
  }

  private placeOf({ at, heading }: Start, otherwise: Direction): Place {
    return { tile: this.tileAt(at), heading: heading ? DIRECTION_NAMES.indexOf(heading) : otherwise };
  }

  private findExits(wraps: boolean): void {
    const { cells, barriers, width, height } = this.maze;
    const { next, x, y, eyeExits: exits } = this;
    const join = (tile: Tile, direction: Direction): void => {
      const neighbour = next[tile * 4 + direction];
      if (cells[neighbour] === Cell.Wall || (barriers && allows(barriers[tile], direction))) return;
      exits[tile] |= 1 << direction;
      exits[neighbour] |= 1 << opposite(direction);
    };
    // A board one or two tiles across has no room for a tunnel: both ends would be neighbours already.
    const lastColumn = wraps && width > 2 ? width : width - 1;
    const lastRow = wraps && height > 2 ? height : height - 1;
    for (let tile = 0; tile < cells.length; tile++) {
      if (cells[tile] === Cell.Wall) continue;
      if (x[tile] < lastColumn) join(tile, Direction.Right);
      if (y[tile] < lastRow) join(tile, Direction.Down);
    }
  }

  private closeDoors(): void {
    const { exits } = this;
    exits.set(this.eyeExits);
    for (const door of this.doors) {
      exits[door] = 0;
      for (let direction = Direction.Up; direction < Direction.None; direction++) {
        const neighbour = this.next[door * 4 + direction];
        exits[neighbour] = without(exits[neighbour], opposite(direction));
      }
    }
  }

  /** Marks all that lies behind a door from Pac-Man, and leads the ghosts out of it. */
  private markHouse(): void {
    const { eyeExits, ghostExits, next } = this;
    ghostExits.set(this.exits);
    if (this.doors.length === 0) return;
    const fromPacman = this.distancesTo(this.pacman.tile);
    const inside: Tile[] = [];
    const leadOut = (tile: Tile, direction: Direction): void => {
      this.marks[tile] |= Mark.House;
      ghostExits[tile] = 1 << direction;
      inside.push(tile);
    };
    for (const door of this.doors) {
      const way = downhill(door, fromPacman, eyeExits, next);
      if (way !== Direction.None) leadOut(door, way);
    }
    // The list grows as it is walked: a breadth-first search inwards.
    for (const tile of inside) {
      for (let direction = Direction.Up; direction < Direction.None; direction++) {
        const neighbour = next[tile * 4 + direction];
        const isNew = fromPacman[neighbour] === UNREACHABLE && !(this.marks[neighbour] & Mark.House);
        if (isNew && allows(eyeExits[tile], direction)) leadOut(neighbour, opposite(direction));
      }
    }
  }

  private markTunnels(): void {
    const { width, height } = this.maze;
    const markFrom = (mouth: Tile, outwards: Direction): void => {
      if (!allows(this.exits[mouth], outwards)) return;
      if (outwards === Direction.Left) this.wrapsAcross = true;
      if (outwards === Direction.Up) this.wrapsDown = true;
      let heading = opposite(outwards);
      for (let tile = mouth; countOf(this.exits[tile]) === 2 && !(this.marks[tile] & Mark.Slow);) {
        this.marks[tile] |= Mark.Slow;
        heading = lastOf(without(this.exits[tile], opposite(heading)));
        tile = this.next[tile * 4 + heading];
      }
    };
    for (let y = 0; y < height; y++) {
      markFrom(y * width, Direction.Left);
      markFrom(y * width + width - 1, Direction.Right);
    }
    for (let x = 0; x < width; x++) {
      markFrom(x, Direction.Up);
      markFrom((height - 1) * width + x, Direction.Down);
    }
  }

  /** The first open tile straight below the house's door, or else Pac-Man's start. */
  private belowHouse(): Tile {
    const { cells, width } = this.maze;
    for (let tile = this.doors[0] ?? cells.length; tile < cells.length; tile += width) {
      if (this.distancesTo(this.pacman.tile)[tile] !== UNREACHABLE) return tile;
    }
    return this.pacman.tile;
  }
}
