import { envIds, PacmanGymError, type ParsedMaze, parseMaze } from 'pacman-gym';
import { CELL } from '../board/tiles.js';
import { DEFAULT_GAME, GAME_OF_FORMAT, type GameChoice } from '../games.js';
import type { Draft } from './draft.js';
import { type MazeText, writeMaze } from './maze-text.js';

export interface Validation extends MazeText {
  /** As the gym reads it. Absent if the gym refuses it. */
  readonly maze?: ParsedMaze;
  readonly problems: readonly string[];
}

interface Version {
  readonly draft: Draft;
  readonly validation: Validation;
}

const MAX_UNDOS = 200;

/** The user's own maze, with its history. Every screen can offer it as a level. */
export class MazeDocument {
  /** The game whose rules it is played under. */
  rules = DEFAULT_GAME;
  /** False for the sample that the editor opens with, until the user changes it or uses it. */
  isOwn = false;
  private readonly versions: Version[] = [];

  get current(): Version | undefined {
    return this.versions.at(-1);
  }

  get canUndo(): boolean {
    return this.versions.length > 1;
  }

  showSample(draft: Draft): void {
    this.change(draft);
    this.isOwn = false;
  }

  /** A file stays exactly as it was written until it is edited. */
  open(text: string): void {
    const maze = parseMaze(text);
    this.rules = GAME_OF_FORMAT[maze.format] ?? DEFAULT_GAME;
    this.push({ draft: maze, validation: { text, format: maze.format, maze, problems: maze.warnings } });
  }

  /** With `amend`, as in the course of one stroke, it is undone together with the change before it. */
  change(draft: Draft, amend = false): void {
    if (amend) this.versions.pop();
    this.push({ draft, validation: validateDraft(draft) });
  }

  undo(): void {
    if (this.canUndo) this.versions.pop();
  }

  /** The maze as a level of a game, if it can be played. */
  gameUnder(id: string): GameChoice | undefined {
    if (!this.isOwn || !this.current?.validation.maze) return undefined;
    const { text, format } = this.current.validation;
    return { id, options: { maze: { text, format } }, level: 'Your maze', isRanked: false };
  }

  games(): GameChoice[] {
    return envIds().flatMap((id) => this.gameUnder(id) ?? []);
  }

  private push(version: Version): void {
    this.isOwn = true;
    if (this.versions.push(version) > MAX_UNDOS) this.versions.shift();
  }
}

/** The gym judges the very text that would be saved. What is plainly missing is said in the editor's terms. */
function validateDraft(draft: Draft): Validation {
  const source = writeMaze(draft);
  const hasFood = draft.cells.includes(CELL.dot) || draft.cells.includes(CELL.powerPellet);
  const missing = [
    ...(draft.pacman ? [] : ['There is no Pac-Man. Paint his start.']),
    ...(hasFood ? [] : ['There is nothing to eat. Paint a dot, or fill the maze with dots.']),
  ];
  if (missing.length > 0) return { ...source, problems: missing };
  try {
    const maze = parseMaze(source.text, source.format);
    return { ...source, maze, problems: maze.warnings };
  } catch (error) {
    if (!(error instanceof PacmanGymError)) throw error;
    return { ...source, problems: [error.message] };
  }
}

export const ownMaze = new MazeDocument();
