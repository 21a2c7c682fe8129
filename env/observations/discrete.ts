// One number for each state, for tabular methods. Each part of the state is a digit with its own base.
import type { Board } from '../engine/board.js';
import type { Game } from '../engine/game.js';
import { Cell } from '../engine/maze.js';
import type { BerkeleyRules } from '../engine/rules/berkeley.js';
import type { KataRules } from '../engine/rules/kata-counters.js';
import type { LonelyRules } from '../engine/rules/lonely.js';
import { type PatrolRules, routeOf } from '../engine/rules/patrol.js';
import { Distance, Field, Ghost, type GhostAt, Mode, ghostAt, strideOf } from '../engine/state.js';
import { PacmanGymError } from '../core/errors.js';
import { record, validate } from '../core/validate.js';
import type { ObservationContext, ObservationKind } from './encoder.js';

const MAX_STATES = 2 ** 31 - 1;

interface Digit {
  readonly base: number;
  read(state: Game['state']): number;
}

const word = (at: number, base: number): Digit => ({ base, read: (state) => Math.min(state[at], base - 1) });

const greatestCommonDivisor = (a: number, b: number): number =>
  b === 0 ? a : greatestCommonDivisor(b, a % b);

export class CannotNumberStates extends PacmanGymError {
  constructor(readonly reason: string) {
    super(
      `The "discrete" observation cannot number this game's states: ${reason}. ` +
        'Use it on one small maze, as in PacMan-Tiny-v0, or choose "features".',
    );
  }
}

/** What else decides the future under each rule set, besides the tiles, the ghosts' headings, dots and lives. */
function ruleDigits({ ruleSet, rules }: ObservationContext, board: Board, ghosts: GhostAt[]): Digit[] {
  const heading = word(Field.Heading, 4);
  const hasPellets = board.pelletTiles.length > 0;
  switch (ruleSet.name) {
    case 'cells':
      return [heading];
    case 'lonely':
      return [heading, word(Field.Queued, 5), word(Field.Progress, (rules as LonelyRules).ticksPerTile)];
    case 'berkeley':
      if (!hasPellets) return [];
      return ghosts.flatMap((ghost) => [
        word(ghost + Ghost.Timer, (rules as BerkeleyRules).frightTicks + 1),
        word(ghost + Ghost.Progress, 2),
      ]);
    case 'kata': {
      const { scatterTicks, chaseTicks, frightTicks } = rules as KataRules;
      const clock = [word(Field.Phase, 2), word(Field.PhaseLeft, Math.max(scatterTicks, chaseTicks) + 1)];
      const eaten = ghosts.map((ghost): Digit => ({
        base: 2,
        read: (state) => Number(state[ghost + Ghost.Mode] === Mode.Eaten),
      }));
      return [heading, ...clock, ...(hasPellets ? [word(Field.FrightLeft, frightTicks + 1), ...eaten] : [])];
    }
    case 'patrol': {
      const unit = greatestCommonDivisor(Distance.Tile, strideOf((rules as PatrolRules).ghostSpeed));
      const phases = Distance.Tile / unit;
      return ghosts.flatMap((ghost): Digit[] => {
        const waypoints = Math.max(routeOf(board).length, 1);
        return [
          { base: phases, read: (state) => Math.floor(state[ghost + Ghost.Progress] / unit) % phases },
          { base: waypoints, read: (state) => state[ghost + Ghost.Timer] % waypoints },
        ];
      });
    }
    default:
      throw new CannotNumberStates(`the clocks and speeds of the ${ruleSet.name} rules give too many`);
  }
}

function digitsOf(context: ObservationContext): Digit[] {
  const board = context.onlyBoard;
  if (board === null) throw new CannotNumberStates('its maze changes between episodes');
  let floor = 0;
  const floorNumbers = Int32Array.from(board.maze.cells, (cell) => (cell === Cell.Wall ? 0 : floor++));
  const tile = (at: number): Digit => ({ base: floor, read: (state) => floorNumbers[state[at]] });
  const ghosts = board.ghosts.map((_, index) => ghostAt(index));
  const { lives } = context.rules;
  return [
    tile(Field.Tile),
    ...ghosts.flatMap((ghost) => [tile(ghost + Ghost.Tile), word(ghost + Ghost.Heading, 5)]),
    word(ghostAt(ghosts.length), 2 ** board.dotTiles.length),
    ...(lives > 1 ? [word(Field.Lives, lives + 1)] : []),
    ...ruleDigits(context, board, ghosts),
  ];
}

export const discrete: ObservationKind = (settings, context) => {
  validate(record({}), settings, 'option', ['observation']);
  const digits = digitsOf(context);
  const n = digits.reduce((states, { base }) => states * base, 1);
  if (n > MAX_STATES) throw new CannotNumberStates(`there are more than ${MAX_STATES.toLocaleString('en')}`);
  return {
    space: { type: 'discrete', n },
    cacheBytes: () => 0,
    fitsAnyBoard: false,
    createEncoder: (out) => ({
      drawBoard() {},
      eraseDot() {},
      drawActors({ state }, slot) {
        let number = 0;
        for (const digit of digits) number = number * digit.base + digit.read(state);
        out[slot] = number;
      },
    }),
  };
};
