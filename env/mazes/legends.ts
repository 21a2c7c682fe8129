import { Cell } from '../engine/maze.js';

/** What the marks of one text format mean. */
export interface Legend {
  readonly walls: string;
  /** The other marks that are not actors. A blank is among them. */
  readonly tiles: Readonly<Record<string, Cell>>;
  readonly pacman: string;
  /** Each ghost mark's place in the playing order. */
  readonly ghosts: Readonly<Record<string, number>>;
  /** How ghosts with the same place are ordered. */
  readonly ties: 'reading order' | 'by x, then y from the bottom';
  readonly secondPlayer?: string;
  /** What lies under an actor's start, and under a mark that is unknown. */
  readonly ground: Cell;
  /** How to add a dot, for a maze that has none. */
  readonly foodHint: string;
}

export const LEGENDS = {
  lay: {
    walls: '%#',
    tiles: { ' ': Cell.Floor, '.': Cell.Dot, o: Cell.PowerPellet, '-': Cell.Door },
    pacman: 'P',
    ghosts: { G: 1, 1: 1, 2: 2, 3: 3, 4: 4 },
    ties: 'by x, then y from the bottom',
    ground: Cell.Floor,
    foodHint: 'Add a dot (".") or a power pellet ("o").',
  },
  lvl: {
    walls: '#',
    tiles: { ' ': Cell.Floor, o: Cell.Dot, C: Cell.PowerPellet },
    pacman: '@',
    ghosts: { R: 1, P: 2, B: 3, O: 4 },
    ties: 'reading order',
    secondPlayer: 'M',
    ground: Cell.Floor,
    foodHint: 'Add a coin ("o") or a power-up ("C").',
  },
  jumanji: {
    walls: 'X',
    tiles: { ' ': Cell.Dot, S: Cell.Dot, T: Cell.Dot, O: Cell.PowerPellet },
    pacman: 'P',
    ghosts: { G: 1 },
    ties: 'reading order',
    ground: Cell.Dot,
    foodHint: 'Add an open tile.',
  },
} as const satisfies Record<string, Legend>;

export type TextFormat = keyof typeof LEGENDS;

export function isWall(legend: Legend, mark: string | undefined): boolean {
  return mark !== undefined && legend.walls.includes(mark);
}

export function isKnownMark(legend: Legend, mark: string): boolean {
  return (
    isWall(legend, mark) ||
    mark in legend.tiles ||
    mark in legend.ghosts ||
    mark === legend.pacman ||
    mark === legend.secondPlayer
  );
}
