import { type MazeFormat, PacmanGymError, type ParsedMaze, parseMaze } from 'pacman-gym';
import { CELL } from '../board/tiles.js';
import { DEFAULT_GAME, GAME_OF_FORMAT } from '../games.js';
import type { Draft } from './draft.js';
import { type MazeText, writeMaze } from './maze-text.js';

export interface Validation extends MazeText {
  /** As the gym reads it. Absent if the gym refuses it. */
  readonly maze?: ParsedMaze;
  readonly problems: readonly string[];
}

interface Version {
  readonly draft: Draft;
  /** A file stays exactly as it was written until it is edited. */
  readonly file?: MazeText;
}

/** A document as the library stores it. */
export interface Drawing {
  readonly versions: readonly Version[];
  readonly position: number;
  readonly rules: string;
  /** The present version as it would be saved, and whether the gym reads it. */
  readonly file: MazeText;
  readonly isPlayable: boolean;
}

const MAX_VERSIONS = 200;

/** A maze that is being drawn, with the versions that undo and redo lead to. */
export class MazeDocument {
  /** The game whose rules it is played under. */
  rules: string;
  validation: Validation;
  private versions: readonly Version[];
  private position: number;

  constructor({
    versions,
    position = 0,
    rules = DEFAULT_GAME,
  }: Pick<Drawing, 'versions'> & Partial<Drawing>) {
    [this.versions, this.position, this.rules] = [versions, position, rules];
    this.validation = validate(versions[position]);
  }

  static fromFile(text: string, format?: MazeFormat): MazeDocument {
    const version = versionOfFile(text, format);
    return new MazeDocument({ versions: [version], rules: GAME_OF_FORMAT[version.file.format] });
  }

  get draft(): Draft {
    return this.versions[this.position].draft;
  }

  open(text: string): void {
    const version = versionOfFile(text);
    this.rules = GAME_OF_FORMAT[version.file.format] ?? DEFAULT_GAME;
    this.push(version);
  }

  /** With `amend`, as in the course of one stroke, it is undone together with the change before it. */
  change(draft: Draft, amend = false): void {
    if (amend) this.position--;
    this.push({ draft });
  }

  /** -1 undoes, and 1 redoes. */
  canMove(by: -1 | 1): boolean {
    return this.position + by in this.versions;
  }

  move(by: -1 | 1): void {
    if (this.canMove(by)) this.moveTo(this.position + by);
  }

  saved(): Drawing {
    const { versions, position, rules } = this;
    const { text, format, maze } = this.validation;
    return { versions, position, rules, file: { text, format }, isPlayable: maze !== undefined };
  }

  private push(version: Version): void {
    this.versions = [...this.versions.slice(0, this.position + 1), version].slice(-MAX_VERSIONS);
    this.moveTo(this.versions.length - 1);
  }

  private moveTo(position: number): void {
    this.position = position;
    this.validation = validate(this.versions[position]);
  }
}

function versionOfFile(text: string, format?: MazeFormat): Required<Version> {
  const draft = parseMaze(text, format);
  return { draft, file: { text, format: draft.format } };
}

/** The gym judges the very text that would be saved. What is plainly missing is said in the editor's terms. */
function validate({ draft, file }: Version): Validation {
  const source = file ?? writeMaze(draft);
  const hasFood = draft.cells.includes(CELL.dot) || draft.cells.includes(CELL.powerPellet);
  const missing = [
    ...(draft.pacman ? [] : ['There is no Pac-Man. Paint his start.']),
    ...(hasFood ? [] : ['There is nothing to eat. Paint a dot, or fill the maze with dots.']),
  ];
  if (!file && missing.length > 0) return { ...source, problems: missing };
  try {
    const maze = parseMaze(source.text, source.format);
    return { ...source, maze, problems: maze.warnings };
  } catch (error) {
    if (!(error instanceof PacmanGymError)) throw error;
    return { ...source, problems: [error.message] };
  }
}
