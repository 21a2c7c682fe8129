// One number for each state, for tabular methods. Each part of the state is a digit with its own base.
import { PacmanGymError } from '../core/errors.js';
import { ACTION_SPACE } from '../core/spaces.js';
import { record, validate } from '../core/validate.js';
import { type Digit, type Game, type GhostMind, type RuleSet, ghostsOf } from '../engine/game.js';
import { Cell } from '../engine/maze.js';
import { MINDS } from '../engine/minds.js';
import { Field, Ghost, Outcome } from '../engine/state.js';
import type { Encoder, ObservationContext, ObservationKind } from './encoder.js';

const MAX_STATES = 2 ** 31 - 1;

interface FullDigit extends Required<Digit> {
  /** Whether `state[at]` is a tile, which counts by its place among the open ones. */
  readonly isTile: boolean;
}

/** Two of the minds aim ahead of Pac-Man, and a user's may. */
const mayReadHeading = (mind: GhostMind, { minds }: RuleSet): boolean =>
  mind === MINDS.pinky || mind === MINDS.inky || ![...Object.values(MINDS), ...minds].includes(mind);

export class CannotNumberStates extends PacmanGymError {
  constructor(readonly reason: string) {
    super(
      `The "discrete" observation cannot number this game's states: ${reason}. ` +
        'Use it on one small maze, as in PacMan-Tiny-v0, or choose "features".',
    );
  }
}

/** The digits of a game's number, most significant first: those that only some options call for, and the usual ones. */
function digitsOf(
  game: Game,
  context: ObservationContext,
  floorTiles: number,
): [rare: Digit[], usual: Digit[]] {
  const { ruleSet, rules, board, minds } = game;
  if (!ruleSet.digits)
    throw new CannotNumberStates(`the clocks and speeds of the ${ruleSet.name} rules give too many`);
  const own = ruleSet.digits(game);
  const needsHeading =
    minds.some((mind) => mayReadHeading(mind, ruleSet)) && !own.some(({ at }) => at === Field.Heading);
  const tile = (at: number) => ({ at, base: floorTiles, isTile: true });
  const rare = [
    ...(ruleSet.slowDigits?.(game, context.maxTicks) ?? []),
    ...(rules.levels > 1 ? [{ at: Field.Clears, base: rules.levels }] : []),
    ...(context.hasStickyActions ? [{ at: Field.LastAction, base: ACTION_SPACE.n }] : []),
    ...(needsHeading ? [{ at: Field.Heading, base: 4 }] : []),
  ];
  const usual = [
    tile(Field.Tile),
    ...ghostsOf(game).flatMap((ghost) => [tile(ghost + Ghost.Tile), { at: ghost + Ghost.Heading, base: 5 }]),
    { at: game.ghostsEnd, base: 2 ** board.dotTiles.length },
    ...(rules.lives > 1 ? [{ at: Field.Lives, base: rules.lives + 1 }] : []),
    ...own,
  ];
  return [rare, usual];
}

const countOfNumbers = (digits: readonly Digit[]): number =>
  digits.reduce((count, { base }) => count * base, 1);

class DiscreteEncoder implements Encoder {
  constructor(
    private readonly out: Int32Array,
    private readonly digits: readonly FullDigit[],
    /** Each tile's place among those that are no wall. */
    private readonly floorNumbers: Int32Array,
  ) {}

  drawBoard(): void {}
  eraseDot(): void {}

  drawActors({ state }: Game, slot: number): void {
    const { digits } = this;
    let number = 0;
    for (let index = 0; index < digits.length; index++) {
      const { at, base, unit, wraps, isTile } = digits[index];
      let value = isTile ? this.floorNumbers[state[at]] : state[at];
      if (unit > 1) value = (value / unit) | 0;
      // A game that is over may have counted one past the last value.
      number = (number * base + (wraps ? value % base : Math.min(value, base - 1))) | 0;
    }
    this.out[slot] = number;
  }
}

export const discrete: ObservationKind = (settings, context) => {
  validate(record({}), settings, 'option', ['observation']);
  const game = context.onlyGame();
  if (game === null) throw new CannotNumberStates('its maze or variant changes between episodes');
  let floorTiles = 0;
  const floorNumbers = Int32Array.from(game.board.maze.cells, (cell) =>
    cell === Cell.Wall ? 0 : floorTiles++,
  );
  const [rare, usual] = digitsOf(game, context, floorTiles);
  const digits = [...rare, ...usual].map((digit) => ({
    unit: 1,
    wraps: false,
    isTile: false,
    ...digit,
  }));
  const n = countOfNumbers(digits);
  if (n > MAX_STATES) throw new CannotNumberStates(`there are more than ${MAX_STATES.toLocaleString('en')}`);
  return {
    space: { type: 'discrete', n },
    version1Size: countOfNumbers(usual),
    cacheBytes: () => 0,
    fitsAnyBoard: false,
    checkPosition({ state, rules }) {
      const isPastBase = ({ at, base, unit, wraps, isTile }: FullDigit): boolean =>
        !wraps && !isTile && state[at] >= base * unit;
      if (
        state[Field.Outcome] === Outcome.Playing &&
        (state[Field.Lives] > rules.lives || digits.some(isPastBase))
      )
        throw new CannotNumberStates('this one has more lives or fright than its rules and maze can give');
    },
    createEncoder: (out) => new DiscreteEncoder(out as Int32Array, digits, floorNumbers),
  };
};
