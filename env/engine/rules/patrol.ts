// A small course with one ghost, which walks a preset loop whatever Pac-Man does.
import { Mark } from '../board-tables.js';
import type { Board } from '../board.js';
import { Direction, type Exits, allows, lastOf } from '../direction.js';
import {
  type Digit,
  type Game,
  GhostMotion,
  type RuleSet,
  type Rules,
  type Waypoint,
  ghostsOf,
} from '../game.js';
import { askMind, choose, hasStepDue, playGhosts, stepGhost, touch } from '../ghosts.js';
import { type Tile, UNREACHABLE, firstStepToGoal } from '../grid.js';
import { advance, clearLevel, eat, emptiedBoard, loseLife, placeActors, turnIfOpen } from '../phases.js';
import { Distance, Event, type Events, Ghost, type GhostAt, Mode, type Real, strideOf } from '../state.js';

export interface PatrolRules extends Rules {
  /** In tiles a tick. */
  ghostSpeed: Real;
  /** The ghost stands still after this many. */
  laps: number;
}

type PatrolGame = Game<PatrolRules>;

export const PATROL_SPEEDS = { easy: 1 / 3, medium: 2 / 3, hard: 1 };

/** @outOfLine */
function tick(game: PatrolGame, action: number): Events {
  if (turnIfOpen(game, action)) advance(game);
  const food = eat(game);
  if (emptiedBoard(game, food)) return food + clearLevel(game);
  const meetings = playGhosts(game, takeTurn);
  if (meetings & Event.Death) loseLife(game);
  return food + meetings;
}

function takeTurn(game: PatrolGame, ghost: GhostAt): Events {
  const { state } = game;
  state[ghost + Ghost.Progress] += strideOf(game.rules.ghostSpeed);
  let events: Events = Event.None;
  while (events === Event.None && hasStepDue(state, ghost)) {
    const choices = ghostChoices(game, ghost);
    if (choices === 0) continue;
    stepGhost(game, ghost, choose(game, ghost, choices, askMind));
    if (state[ghost + Ghost.Tile] === nextWaypoint(game, ghost).tile) state[ghost + Ghost.Timer]++;
    events = touch(game, ghost);
  }
  return events;
}

/** A route may double back, so every exit is open until the last lap is done. */
function ghostChoices({ state, board, rules, waypoints }: PatrolGame, ghost: GhostAt): Exits {
  const isDone = state[ghost + Ghost.Timer] >= rules.laps * waypoints.length;
  return isDone ? 0 : board.ghostExits[state[ghost + Ghost.Tile]];
}

const nextWaypoint = ({ state, waypoints }: Game, ghost: GhostAt): Waypoint =>
  waypoints[state[ghost + Ghost.Timer] % waypoints.length];

function followRoute(game: Game, ghost: GhostAt, choices: Exits): Direction {
  const { tile: goal, ways } = nextWaypoint(game, ghost);
  const tile = game.state[ghost + Ghost.Tile];
  const way = ways ? ways[tile] : wayTo(game.board, goal, tile);
  return allows(choices, way) ? way : lastOf(choices);
}

/** @host A board finds its paths on demand, which allocates. */
function wayTo(board: Board, goal: Tile, tile: Tile): Direction {
  return firstStepToGoal(tile, board.distancesTo(goal), board.exits, board.next);
}

/** A route with more waypoints times tiles than this has no tables of ways. */
const MAX_WAY_BYTES = 1 << 13;

const routes = new WeakMap<Board, Waypoint[]>();

/** The waypoints of one lap: the maze's own, or else its four corners. The lap ends where it began. */
function routeOf(board: Board): Waypoint[] {
  if (board.ghosts.length === 0) return [];
  let route = routes.get(board);
  if (route === undefined) {
    let start = board.ghosts[0].tile;
    while (board.marks[start] & Mark.House) {
      start = board.next[start * 4 + lastOf(board.ghostExits[start])];
    }
    const fromStart = board.distancesTo(start);
    const stops = board.maze.route?.map((point) => board.tileAt(point)) ?? cornersOf(board, fromStart);
    const tiles = [...stops.filter((tile) => fromStart[tile] !== UNREACHABLE), start].filter(
      (tile, index, all) => tile !== (index === 0 ? start : all[index - 1]),
    );
    const hasWays = tiles.length * board.exits.length <= MAX_WAY_BYTES;
    route = tiles.map((goal) => ({
      tile: goal,
      ways: hasWays ? board.exits.map((_, tile) => wayTo(board, goal, tile)) : null,
    }));
    routes.set(board, route);
  }
  return route;
}

/** The reachable tile nearest each corner, clockwise from the top left. */
function cornersOf({ x, y }: Board, distances: Int32Array): Tile[] {
  const reachable = [...distances.keys()].filter((tile) => distances[tile] !== UNREACHABLE);
  const farthest = (dx: number, dy: number): Tile =>
    reachable.reduce((best, tile) => (dx * (x[tile] - x[best]) + dy * (y[tile] - y[best]) > 0 ? tile : best));
  return [farthest(-1, -1), farthest(1, -1), farthest(1, 1), farthest(-1, 1)];
}

const greatestCommonDivisor = (a: number, b: number): number =>
  b === 0 ? a : greatestCommonDivisor(b, a % b);

/** How far each ghost is towards its next step, and within its lap. */
function digits(game: PatrolGame): Digit[] {
  const unit = greatestCommonDivisor(Distance.Tile, strideOf(game.rules.ghostSpeed));
  return ghostsOf(game).flatMap((ghost) => [
    { at: ghost + Ghost.Progress, base: Distance.Tile / unit, unit, wraps: true },
    { at: ghost + Ghost.Timer, base: Math.max(game.waypoints.length, 1), wraps: true },
  ]);
}

/** The laps done matter only where a ghost has time to walk its last. */
function lapDigits(game: PatrolGame, maxTicks: number): Digit[] {
  const { board, rules, waypoints: route } = game;
  const lapSteps = route.reduce(
    (sum, stop, index) => sum + board.distancesTo(stop.tile)[(route.at(index - 1) ?? stop).tile],
    0,
  );
  // A ghost that starts elsewhere on the route may cut its first lap short.
  if (lapSteps === 0 || (rules.laps - 1) * lapSteps > maxTicks * rules.ghostSpeed) return [];
  return ghostsOf(game).map((ghost) => ({
    at: ghost + Ghost.Timer,
    base: rules.laps + 1,
    unit: route.length,
  }));
}

export const patrol: RuleSet<PatrolRules> = {
  name: 'patrol',
  defaults: {
    lives: 1,
    levels: 1,
    startLevel: 1,
    dotScore: 1,
    powerPelletScore: 1,
    ghostSpeed: PATROL_SPEEDS.medium,
    laps: 100,
  },
  tunnels: true,
  limits: { laps: { min: 0, max: 1_000_000 } },
  stopsOnNoOp: true,
  ghostMotion: GhostMotion.SavingUp,
  minds: [followRoute],
  startRound: (game) => placeActors(game, Mode.Chase, Direction.Left),
  tick,
  ghostChoices,
  ghostStarts: ({ ghosts }, _rules, numGhosts = 1) => ghosts.slice(0, numGhosts),
  waypointsOf: routeOf,
  digits,
  slowDigits: lapDigits,
};
