import { Direction, allows } from './direction.js';
import { type Game, GhostMotion, ticksPerTile } from './game.js';
import { Cell } from './maze.js';
import { hasDot } from './phases.js';
import { Distance, Field, Ghost, type GhostAt, Mode, Outcome } from './state.js';

const isBetween = (value: number, low: number, high: number): boolean => value >= low && value <= high;

/** A tick that ends in a death leaves the ghost's unspent progress, which is at most one tick's stride. */
const MAX_PROGRESS = 32 * Distance.Tile;

const COUNTERS = [
  ...[Field.Progress, Field.Lives, Field.Level, Field.Clears, Field.FrightLeft],
  ...[Field.GhostChain, Field.Phase, Field.FruitLeft, Field.Steps],
];

/** Whether a state from outside is one that the rules can safely go on from. */
export function isPlayable(game: Game): boolean {
  const { state, board, ruleSet } = game;
  const isOpen = (tile: number): boolean => (board.maze.cells[tile] ?? Cell.Wall) !== Cell.Wall;
  // A countdown may pass 0, and a count of waypoints may not.
  const lowestTimer = ruleSet.waypointsOf ? 0 : -1;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    const tile = state[ghost + Ghost.Tile];
    const heading = state[ghost + Ghost.Heading];
    const isHalfWay = ruleSet.ghostMotion === GhostMotion.Sliding && state[ghost + Ghost.Progress] !== 0;
    const isSound =
      isOpen(tile) &&
      isBetween(heading, Direction.Up, Direction.None) &&
      isBetween(state[ghost + Ghost.Mode], Mode.Chase, Mode.Eaten) &&
      isBetween(state[ghost + Ghost.Progress], 0, MAX_PROGRESS) &&
      state[ghost + Ghost.Timer] >= lowestTimer &&
      (!isHalfWay ||
        (state[ghost + Ghost.Progress] < Distance.Tile && allows(board.ghostExits[tile], heading)));
    if (!isSound) return false;
  }
  const needed = board.dotTiles.filter(
    (tile, dot) =>
      hasDot(game, dot) && !(ruleSet.pelletsOptional && board.maze.cells[tile] === Cell.PowerPellet),
  );
  return (
    isOpen(state[Field.Tile]) &&
    isBetween(state[Field.Heading], Direction.Up, Direction.Down) &&
    state[Field.Progress] < ticksPerTile(game) &&
    (state[Field.Progress] === 0 || allows(board.exits[state[Field.Tile]], state[Field.Heading])) &&
    isBetween(state[Field.Queued], Direction.Up, Direction.None) &&
    isBetween(state[Field.LastAction], 0, 4) &&
    isBetween(state[Field.Outcome], Outcome.Playing, Outcome.Lost) &&
    (state[Field.Lives] > 0 || game.rules.lives === 0 || state[Field.Outcome] === Outcome.Lost) &&
    COUNTERS.every((field) => state[field] >= 0) &&
    state[Field.DotsLeft] === needed.length
  );
}
