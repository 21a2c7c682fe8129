// How ghosts decide at a junction. Any mind works under any rule set.
import type { Board } from './board.js';
import { happens, pickExit } from './chance.js';
import { DX, DY, Direction, type Exits, allows } from './direction.js';
import type { Game, GhostMind } from './game.js';
import { mindOf } from './ghosts.js';
import { Field, Ghost, type GhostAt, Mode, indexOf } from './state.js';

const enum Role {
  Blinky,
  Pinky,
  Inky,
  Clyde,
}

/** Clyde turns away when he is nearer to Pac-Man than this many tiles. */
const SHY_TILES = 8;
/** A roamer turns back once it is this many tiles from the centre of its quarter of the maze. */
const ROAMING_TILES = 4;
/** How often a directional ghost ignores Pac-Man. */
const DIRECTIONAL_NOISE = 0.2;

/** The point that the latest decision aimed at, which may lie off the board. Shared, so nothing is allocated. */
const target = { x: 0, y: 0 };

/** Sets `target` for a ghost. */
type Aim = (game: Game, ghost: GhostAt) => void;

function aimAtCorner({ maze }: Board, role: Role): void {
  const isTop = role === Role.Blinky || role === Role.Pinky;
  const inset = isTop ? 2 : 0;
  target.x = role === Role.Blinky || role === Role.Inky ? maze.width - 1 - inset : inset;
  target.y = isTop ? -3 : maze.height;
}

/** The arcade's overflow bug is part of the rules: facing up, "ahead" is as far to the left too. */
function aimAhead({ state, board }: Game, tiles: number): void {
  const heading = state[Field.Heading];
  target.x = board.x[state[Field.Tile]] + tiles * (heading === Direction.Up ? -1 : DX[heading]);
  target.y = board.y[state[Field.Tile]] + tiles * DY[heading];
}

const isScattering = ({ state }: Game, ghost: GhostAt): boolean => state[ghost + Ghost.Mode] === Mode.Scatter;

function isWithin({ state, board }: Game, ghost: GhostAt, tiles: number): boolean {
  const dx = board.x[state[ghost + Ghost.Tile]] - target.x;
  const dy = board.y[state[ghost + Ghost.Tile]] - target.y;
  return dx * dx + dy * dy < tiles * tiles;
}

const cornerRole = ({ board }: Game, ghost: GhostAt): Role => board.ghosts[indexOf(ghost)].role % 4;

const AIMS = {
  blinky(game, ghost) {
    if (isScattering(game, ghost)) aimAtCorner(game.board, Role.Blinky);
    else aimAhead(game, 0);
  },
  pinky(game, ghost) {
    if (isScattering(game, ghost)) aimAtCorner(game.board, Role.Pinky);
    else aimAhead(game, 4);
  },
  inky(game, ghost) {
    if (isScattering(game, ghost)) return aimAtCorner(game.board, Role.Inky);
    const blinky = game.state[Field.Ghosts + Ghost.Tile];
    aimAhead(game, 2);
    target.x = 2 * target.x - game.board.x[blinky];
    target.y = 2 * target.y - game.board.y[blinky];
  },
  clyde(game, ghost) {
    aimAhead(game, 0);
    if (isScattering(game, ghost) || isWithin(game, ghost, SHY_TILES)) aimAtCorner(game.board, Role.Clyde);
  },
  /** Blinky's chase, with a corner for each ghost. */
  chaser(game, ghost) {
    if (isScattering(game, ghost)) aimAtCorner(game.board, cornerRole(game, ghost));
    else aimAhead(game, 0);
  },
} satisfies Record<string, Aim>;

/** The exit whose next tile is nearest the target in a straight line. Ties go up, left, down, right. */
function towardsTarget({ state, board }: Game, ghost: GhostAt, choices: Exits): Direction {
  const dx = target.x - board.x[state[ghost + Ghost.Tile]];
  const dy = target.y - board.y[state[ghost + Ghost.Tile]];
  // A step shortens the squared distance by twice its gain along its own axis, less one, so gains rank the exits.
  const up = rank(choices, Direction.Up, 0 - dy, 3);
  const left = rank(choices, Direction.Left, 0 - dx, 2);
  const down = rank(choices, Direction.Down, dy, 1);
  const right = rank(choices, Direction.Right, dx, 0);
  return Math.max(Math.max(up, left), Math.max(down, right)) & 3;
}

/** Orders exits by gain and then by preference, and carries the direction in its two lowest bits. */
function rank(choices: Exits, direction: Direction, gain: number, preference: number): number {
  const ranked = (gain << 4) | (preference << 2) | direction;
  return allows(choices, direction) ? ranked : -0x3fffffff;
}

/** The choices that close in on Pac-Man by Manhattan distance, or that back away. All of them if none does. */
function choicesBy({ state, board }: Game, ghost: GhostAt, choices: Exits, closing: boolean): Exits {
  const dx = board.x[state[Field.Tile]] - board.x[state[ghost + Ghost.Tile]];
  const dy = board.y[state[Field.Tile]] - board.y[state[ghost + Ghost.Tile]];
  let closer = 0;
  if (dx !== 0) closer |= 1 << (dx > 0 ? Direction.Right : Direction.Left);
  if (dy !== 0) closer |= 1 << (dy > 0 ? Direction.Down : Direction.Up);
  return choices & (closing ? closer : ~closer) || choices;
}

function pursue(game: Game, ghost: GhostAt, choices: Exits, aim: Aim): Direction {
  if (game.state[ghost + Ghost.Mode] === Mode.Frightened) return pickExit(game, choices);
  aim(game, ghost);
  return towardsTarget(game, ghost, choices);
}

const chaser: GhostMind = (game, ghost, choices) => pursue(game, ghost, choices, AIMS.chaser);

export const MINDS = {
  blinky: (game, ghost, choices) => pursue(game, ghost, choices, AIMS.blinky),
  pinky: (game, ghost, choices) => pursue(game, ghost, choices, AIMS.pinky),
  inky: (game, ghost, choices) => pursue(game, ghost, choices, AIMS.inky),
  clyde: (game, ghost, choices) => pursue(game, ghost, choices, AIMS.clyde),
  chaser,

  random: (game, _ghost, choices) => pickExit(game, choices),

  /** Mostly towards Pac-Man, or away when scared. */
  directional(game, ghost, choices) {
    if (happens(game, DIRECTIONAL_NOISE)) return pickExit(game, choices);
    return pickExit(
      game,
      choicesBy(game, ghost, choices, game.state[ghost + Ghost.Mode] !== Mode.Frightened),
    );
  },

  /** Turns at random within its own quarter of the maze. */
  roamer(game, ghost, choices) {
    if (isScattering(game, ghost)) return chaser(game, ghost, choices);
    const { width, height } = game.board.maze;
    aimAtCorner(game.board, cornerRole(game, ghost));
    target.x = (target.x + (width >> 1)) >> 1;
    target.y = (Math.max(target.y, 0) + (height >> 1)) >> 1;
    return isWithin(game, ghost, ROAMING_TILES)
      ? pickExit(game, choices)
      : towardsTarget(game, ghost, choices);
  },

  /** Wanders at random, and keeps out of Pac-Man's way when near him. */
  shy(game, ghost, choices) {
    if (isScattering(game, ghost)) return chaser(game, ghost, choices);
    aimAhead(game, 0);
    return pickExit(
      game,
      isWithin(game, ghost, SHY_TILES) ? choicesBy(game, ghost, choices, false) : choices,
    );
  },
} satisfies Record<string, GhostMind>;

/** The point that a hunting ghost is making for, or null if its mind has no such point. */
export function targetOf(game: Game, ghost: GhostAt): [x: number, y: number] | null {
  const mind = mindOf(game, ghost);
  const [, aim] = Object.entries(AIMS).find(([name]) => Reflect.get(MINDS, name) === mind) ?? [];
  if (aim === undefined || game.state[ghost + Ghost.Mode] >= Mode.Frightened) return null;
  aim(game, ghost);
  return [target.x, target.y];
}
