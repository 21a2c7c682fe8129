import { cloneGame, copyGame, type Game, tick } from '../../env/engine/game.js';
import { Event, Field } from '../../env/engine/state.js';
import type { Appraiser, Standing } from './appraiser.js';
import { Futures } from './futures.js';
import { butFirst, firstOf, type Moves, movesOf } from './moves.js';

const DEPTH = 32;
const WIDTH = 20;
const DISCOUNT = 0.97;

/** A way to play the next ticks, and where it leads. */
interface Line {
  readonly game: Game;
  firstMove: number;
  /** The discounted gains on the way. */
  value: number;
  standing: Standing;
}

/** Beam search for the most rewarding line, in one future where nothing unlikely happens. Gives its first move. */
export function bestFirstMove(root: Game, firstMoves: Moves, appraiser: Appraiser): number {
  if (butFirst(firstMoves) === 0) return firstOf(firstMoves);
  const futures = new Futures(root, Math.round);
  const standing = appraiser.standing(root);
  // Lines that left the beam, kept because a new copy of a game costs as much as several ticks.
  const spare: Line[] = [];
  const newLine = (): Line => {
    const game = cloneGame(root);
    game.script = futures;
    return { game, firstMove: firstOf(firstMoves), value: 0, standing };
  };
  let beam = [newLine()];
  let bestClear: Pick<Line, 'firstMove' | 'value'> | undefined;

  for (let depth = 0, weight = 1; depth < DEPTH; depth++, weight *= DISCOUNT) {
    const next: Line[] = [];
    for (const from of beam) {
      for (let moves = depth === 0 ? firstMoves : movesOf(from.game); moves !== 0; moves = butFirst(moves)) {
        const line = spare.pop() ?? newLine();
        line.firstMove = depth === 0 ? firstOf(moves) : from.firstMove;
        copyGame(from.game, line.game);
        futures.turnTo(0, depth);
        const events = tick(line.game, firstOf(moves));
        let dropped: Line | undefined = line;
        if (!(events & (Event.Death | Event.Clear))) {
          line.standing = appraiser.standing(line.game);
          line.value = from.value + weight * appraiser.gain(from.standing, line.game, line.standing);
          dropped = admit(next, line);
        } else if (!(events & Event.Death)) {
          const value = from.value + weight * appraiser.gainOfClear(from.standing);
          if (!bestClear || value > bestClear.value) bestClear = { firstMove: line.firstMove, value };
        }
        if (dropped) spare.push(dropped);
      }
    }
    if (next.length === 0) return (bestClear ?? beam[0]).firstMove;
    spare.push(...beam);
    beam = next;
    if (!bestClear && next.every((line) => line.firstMove === next[0].firstMove)) break;
  }
  return (bestClear && bestClear.value >= beam[0].value ? bestClear : beam[0]).firstMove;
}

/** Keeps the beam sorted, with one line to a place so that it stays spread out. Returns the line left out. */
function admit(beam: Line[], line: Line): Line | undefined {
  let at = 0;
  while (at < beam.length && at < WIDTH - 1 && !isSamePlace(beam[at].game.state, line.game.state)) at++;
  const rival = beam.at(at);
  if (rival && rival.value >= line.value) return line;
  for (; at > 0 && beam[at - 1].value < line.value; at--) beam[at] = beam[at - 1];
  beam[at] = line;
  return rival;
}

function isSamePlace(a: Int32Array, b: Int32Array): boolean {
  if (a[Field.Tile] !== b[Field.Tile] || a[Field.Progress] !== b[Field.Progress]) return false;
  return a[Field.Progress] === 0 || a[Field.Heading] === b[Field.Heading];
}
