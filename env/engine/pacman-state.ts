// A game as a `PacManState`: plain data for people and their programs. A snapshot is the exact form.
import { DIRECTION_NAMES, DX, DY, Direction, type DirectionName, allows } from './direction.js';
import { type Game, GhostMotion, ghostsOf, ticksPerTile } from './game.js';
import { isWaiting } from './ghosts.js';
import type { Tile } from './grid.js';
import { Cell, type Point } from './maze.js';
import { hasDot } from './phases.js';
import { Distance, Field, Ghost, type GhostAt, MODE_NAMES, Mode, ghostAt } from './state.js';

export type GhostMode = 'chase' | 'scatter' | 'frightened' | 'eaten';
export type OutcomeName = 'playing' | 'won' | 'lost';
export type ActorState = [x: number, y: number, heading: DirectionName];

/** The fields of a state that can start a game. Counters that are left out start as usual. */
export interface StartState {
  pacman: ActorState;
  blinky?: ActorState | null;
  pinky?: ActorState | null;
  inky?: ActorState | null;
  clyde?: ActorState | null;
  /** The fifth ghost and those after it. */
  moreGhosts?: ActorState[];
  /** `rows[y][x]` is 0 for a wall, 1 for empty, 2 for a dot and 3 for a super dot. */
  map: [width: number, height: number, rows: number[][]];
  /** The doors of the ghost house, which are walls in `map`. */
  doors?: Point[];
  /** Walls between cells. */
  barriers?: { position: Point; walls: DirectionName[] }[];
  lives?: number;
  points?: number;
  level?: number;
  ballCount?: number;
  superTime?: number;
  ghostCount?: {
    total: number;
    blinkyCount: number;
    pinkyCount: number;
    inkyCount: number;
    clydeCount: number;
  };
  state?: 'regular' | 'super';
}

export interface GhostDetails {
  /** With a half for a ghost between two tiles. */
  position: Point;
  /** Null for a ghost that has none until it moves. */
  heading: DirectionName | null;
  mode: GhostMode | 'waiting';
  /** Ticks until it is no longer edible. */
  frightTicks: number;
}

export interface PacManState extends Required<StartState> {
  /** More to read. Starting a game ignores it. */
  details: {
    /** With a fraction for a Pac-Man between two tiles. */
    pacman: Point;
    mouthOpen: boolean;
    /** In playing order. */
    ghosts: GhostDetails[];
    fruit: Point | null;
    tick: number;
    outcome: OutcomeName;
  };
}

export const GHOST_NAMES = ['blinky', 'pinky', 'inky', 'clyde'] as const;
/** By `Outcome`. */
export const OUTCOME_NAMES: readonly OutcomeName[] = ['playing', 'won', 'lost'];

/** The maze's cells as they are now: an eaten dot is floor. */
export function cellsOf(game: Game): Uint8Array {
  const cells = game.board.maze.cells.slice();
  game.board.dotTiles.forEach((tile, dot) => {
    if (!hasDot(game, dot)) cells[tile] = Cell.Floor;
  });
  return cells;
}

export function pointAhead({ board }: Game, tile: Tile, heading: Direction, tiles: number): Point {
  return [board.x[tile] + DX[heading] * tiles, board.y[tile] + DY[heading] * tiles];
}

export function pacmanPosition(game: Game): Point {
  const { state } = game;
  const ahead = state[Field.Progress] / ticksPerTile(game);
  return pointAhead(game, state[Field.Tile], state[Field.Heading], ahead);
}

/** The mouth starts open, and toggles each tick. */
export const isMouthOpen = ({ state }: Game): boolean => state[Field.Tick] % 2 === 0;

export function ghostDetails(game: Game, ghost: GhostAt): GhostDetails {
  const { state, ruleSet } = game;
  const heading = state[ghost + Ghost.Heading];
  const mode = state[ghost + Ghost.Mode];
  const ahead =
    ruleSet.ghostMotion === GhostMotion.Sliding ? state[ghost + Ghost.Progress] / Distance.Tile : 0;
  const frightTicks = state[ruleSet.timesFrightApart ? ghost + Ghost.Timer : Field.FrightLeft];
  return {
    position: pointAhead(game, state[ghost + Ghost.Tile], heading, ahead),
    heading: heading === Direction.None ? null : DIRECTION_NAMES[heading],
    mode: isWaiting(game, ghost) && mode !== Mode.Frightened ? 'waiting' : MODE_NAMES[mode],
    frightTicks: mode === Mode.Frightened ? frightTicks : 0,
  };
}

export function stateOf(game: Game): PacManState {
  const { state, board } = game;
  const { width, height, barriers } = board.maze;
  const pointOf = (tile: Tile): Point => [board.x[tile], board.y[tile]];
  const actor = (tile: Tile, heading: Direction): ActorState => [
    ...pointOf(tile),
    heading === Direction.None ? 'left' : DIRECTION_NAMES[heading],
  ];
  const ghostActor = (ghost: GhostAt): ActorState =>
    actor(state[ghost + Ghost.Tile], state[ghost + Ghost.Heading]);
  const ghosts = board.ghosts.map(({ role }, index) => ({ role, at: ghostAt(index) }));
  const named = GHOST_NAMES.map((_, role) => ghosts.find((ghost) => ghost.role === role)?.at);
  const [blinky, pinky, inky, clyde] = named.map((at) => (at === undefined ? null : ghostActor(at)));
  const [blinkyCount, pinkyCount, inkyCount, clydeCount] = named.map((at) =>
    at === undefined ? 0 : state[at + Ghost.TimesEaten] + state[at + Ghost.Catches],
  );

  const cells = cellsOf(game);
  const doors: Point[] = [];
  const walls: PacManState['barriers'] = [];
  cells.forEach((cell, tile) => {
    if (cell === Cell.Door) {
      doors.push(pointOf(tile));
      cells[tile] = Cell.Wall;
    }
    if (!barriers?.[tile]) return;
    walls.push({
      position: pointOf(tile),
      walls: DIRECTION_NAMES.filter((_, way) => allows(barriers[tile], way)),
    });
  });
  return {
    pacman: actor(state[Field.Tile], state[Field.Heading]),
    blinky,
    pinky,
    inky,
    clyde,
    moreGhosts: ghosts.filter(({ role }) => role >= GHOST_NAMES.length).map(({ at }) => ghostActor(at)),
    map: [
      width,
      height,
      Array.from({ length: height }, (_, y) => [...cells.subarray(y * width, (y + 1) * width)]),
    ],
    doors,
    barriers: walls,
    lives: state[Field.Lives],
    points: state[Field.Score],
    level: state[Field.Level],
    ballCount: state[Field.BallCount],
    superTime: state[Field.FrightLeft],
    ghostCount: { total: state[Field.Meetings], blinkyCount, pinkyCount, inkyCount, clydeCount },
    state: state[Field.FrightLeft] > 0 ? 'super' : 'regular',
    details: {
      pacman: pacmanPosition(game),
      mouthOpen: isMouthOpen(game),
      ghosts: ghostsOf(game).map((ghost) => ghostDetails(game, ghost)),
      fruit: state[Field.FruitLeft] > 0 ? pointOf(board.fruitTile) : null,
      tick: state[Field.Tick],
      outcome: OUTCOME_NAMES[state[Field.Outcome]],
    },
  };
}
