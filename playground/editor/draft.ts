// A maze as it is being drawn, which need not be playable yet. Every change gives a new draft.
import type { Maze, Point, Scene } from 'pacman-gym';
import { CELL } from '../board/tiles.js';
import { MazeGraph, UNREACHABLE } from '../internals.js';
import { withoutPacman } from '../board/scenes.js';

export interface Draft extends Omit<Maze, 'pacman'> {
  readonly pacman?: Maze['pacman'];
}

export type Tool = keyof typeof CELL | 'pacman' | 'ghost';

const isAt = (a: Point, b: Point): boolean => a[0] === b[0] && a[1] === b[1];
const isBorder = ([x, y]: Point, width: number, height: number): boolean =>
  x === 0 || y === 0 || x === width - 1 || y === height - 1;
const pointsOf = (width: number, height: number): Point[] =>
  Array.from({ length: width * height }, (_, tile) => [tile % width, Math.floor(tile / width)]);

/** An empty room. */
export function blankDraft(width: number, height: number): Draft {
  const cells = Uint8Array.from(pointsOf(width, height), (point) =>
    isBorder(point, width, height) ? CELL.wall : CELL.floor,
  );
  return { width, height, cells, wraps: true, ghosts: [], warnings: [] };
}

/** A tile holds one thing, so whoever stood there goes. Returns the same draft if nothing would change. */
export function paint(draft: Draft, at: Point, tool: Tool): Draft {
  if (toolAt(draft, at) === tool) return draft;
  const cells = draft.cells.slice();
  cells[at[1] * draft.width + at[0]] = tool === 'pacman' || tool === 'ghost' ? CELL.floor : CELL[tool];
  const rest = keeping({ ...draft, cells }, (point) => !isAt(point, at));
  if (tool === 'pacman') return { ...rest, pacman: { at } };
  return tool === 'ghost' ? { ...rest, ghosts: [...rest.ghosts, { at }] } : rest;
}

export function toolAt({ width, cells, pacman, ghosts, secondPlayer }: Draft, at: Point): Tool {
  if (pacman && isAt(pacman.at, at)) return 'pacman';
  if (ghosts.some((ghost) => isAt(ghost.at, at)) || (secondPlayer && isAt(secondPlayer, at))) return 'ghost';
  const names = Object.keys(CELL) as (keyof typeof CELL)[];
  return names.find((name) => CELL[name] === cells[at[1] * width + at[0]]) ?? 'floor';
}

/** Cuts or adds at the right and the bottom. New tiles are walls. */
export function resize(draft: Draft, width: number, height: number): Draft {
  const copy = (old: Uint8Array): Uint8Array =>
    Uint8Array.from(pointsOf(width, height), ([x, y]) =>
      x < draft.width && y < draft.height ? old[y * draft.width + x] : 0,
    );
  const isInside = ([x, y]: Point): boolean => x < width && y < height;
  return keeping(
    { ...draft, width, height, cells: copy(draft.cells), barriers: draft.barriers && copy(draft.barriers) },
    isInside,
  );
}

/** For each tile, how many steps Pac-Man needs to walk there, once he is placed. */
function stepsFromPacman({ pacman, ...maze }: Draft): Int32Array | undefined {
  const graph = pacman && new MazeGraph({ ...maze, pacman }, [], true);
  return graph?.distancesTo(graph.pacman.tile);
}

/** Puts a dot on every bare tile that Pac-Man can reach, or on all of them if he is not placed yet. */
export function fillWithDots(draft: Draft): Draft {
  const steps = stepsFromPacman(draft);
  const points = pointsOf(draft.width, draft.height);
  const isBare = (tile: number): boolean =>
    steps?.[tile] !== UNREACHABLE && toolAt(draft, points[tile]) === 'floor';
  return { ...draft, cells: draft.cells.map((cell, tile) => (isBare(tile) ? CELL.dot : cell)) };
}

/** The food that Pac-Man cannot get to. */
export function strandedFood(draft: Draft): Point[] {
  const steps = stepsFromPacman(draft);
  const isFood = (cell: number): boolean => cell === CELL.dot || cell === CELL.powerPellet;
  return pointsOf(draft.width, draft.height).filter(
    (_, tile) => isFood(draft.cells[tile]) && steps?.[tile] === UNREACHABLE,
  );
}

export function sceneOf(draft: Draft): Scene {
  const { pacman = { at: [0, 0] }, ghosts, secondPlayer } = draft;
  const figure = ({ at: [x, y], heading = 'left' }: Maze['pacman']): Omit<Scene['pacman'], 'mouthOpen'> => ({
    x,
    y,
    heading,
  });
  const starts: Maze['ghosts'] = secondPlayer ? [...ghosts, { at: secondPlayer }] : ghosts;
  const scene: Scene = {
    maze: { ...draft, pacman },
    cells: draft.cells,
    pacman: { ...figure(pacman), mouthOpen: true },
    ghosts: starts.map((start, index) => ({
      ...figure(start),
      look: 'hunting',
      role: start.role ?? index,
      target: null,
    })),
    fruit: null,
    ...{ score: 0, lives: 0, level: 1, tick: 0, outcome: 'playing' },
  };
  return draft.pacman ? scene : withoutPacman(scene);
}

/** Drops the actors whose places fail the test, and the landmarks that are no longer on open tiles. */
function keeping(draft: Draft, test: (point: Point) => boolean): Draft {
  const { width, height, cells, pacman, ghosts, secondPlayer, route, landmarks } = draft;
  const isOpen = ([x, y]: Point): boolean => x < width && y < height && cells[y * width + x] !== CELL.wall;
  return {
    ...draft,
    pacman: pacman && test(pacman.at) ? pacman : undefined,
    ghosts: ghosts.filter(({ at }) => test(at)).map(({ at, heading }) => ({ at, heading })),
    secondPlayer: secondPlayer && test(secondPlayer) ? secondPlayer : undefined,
    route: route?.filter(isOpen),
    landmarks: {
      fruit: landmarks?.fruit && isOpen(landmarks.fruit) ? landmarks.fruit : undefined,
      noUp: landmarks?.noUp?.filter(isOpen),
    },
  };
}
