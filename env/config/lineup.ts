// Which ghosts play on each maze, and the boards that follow. Variants with the same ghosts share one lineup.
import { PacmanGymError } from '../core/errors.js';
import { Board, type BoardStorage } from '../engine/board.js';
import type { Extent } from '../engine/extent.js';
import type { RuleSet, Rules } from '../engine/game.js';
import type { Maze, Start } from '../engine/maze.js';
import type { MazePool } from '../mazes/maze-pool.js';

/** A pool of generated mazes keeps its boards if they have no more tiles than this between them. */
const CACHED_TILES = 1 << 20;

export class Lineup {
  readonly extent: Extent;
  /** The role of each ghost, on the maze that has the most. */
  readonly roles: readonly number[];
  /** Whether each game has a board of its own, built anew for each episode. */
  readonly hasOwnBoards: boolean;
  private readonly boards = new Map<number, Board>();

  constructor(
    private readonly pool: MazePool,
    private readonly ruleSet: RuleSet,
    private readonly rules: Rules,
    private readonly numGhosts?: number,
  ) {
    const { examples, maxDots, size, isGenerated } = pool;
    const most = (measure: (maze: Maze) => number): number => Math.max(...examples.map(measure));
    const available = ruleSet.minds.length > 0 ? most((maze) => maze.ghosts.length) : 0;
    if ((numGhosts ?? 0) > available) {
      throw new PacmanGymError(
        `numGhosts is ${numGhosts}, but this game has ${available}. Lower it, or use a maze with more ghosts.`,
      );
    }
    const fullest = examples
      .map((maze) => this.ghostsOf(maze))
      .reduce((one, other) => (other.length > one.length ? other : one));
    this.roles = fullest.map(({ role }, index) => role ?? index);
    this.extent = {
      width: most((maze) => maze.width),
      height: most((maze) => maze.height),
      ghosts: fullest.length,
      dots: maxDots,
      hasBarriers: examples.some((maze) => maze.barriers !== undefined),
    };
    this.hasOwnBoards = isGenerated && size * this.extent.width * this.extent.height > CACHED_TILES;
  }

  /** The board of one of the pool's mazes. */
  board(mazeId: number): Board {
    let board = this.boards.get(mazeId);
    if (board === undefined) {
      board = this.boardOf(this.pool.maze(mazeId));
      if (!this.hasOwnBoards) this.boards.set(mazeId, board);
    }
    return board;
  }

  boardOf(maze: Maze, storage?: BoardStorage): Board {
    return new Board(maze, this.ghostsOf(maze), this.ruleSet.tunnels === true, storage);
  }

  private ghostsOf(maze: Maze): readonly Start[] {
    const { ruleSet, rules, numGhosts } = this;
    if (ruleSet.minds.length === 0) return [];
    return ruleSet.ghostStarts?.(maze, rules, numGhosts) ?? maze.ghosts.slice(0, numGhosts);
  }
}
