import { copyGame, type Game, tick } from '../../env/engine/game.js';
import { Event, Field } from '../../env/engine/state.js';
import type { Heuristic, PositionValue } from './heuristic.js';
import { Determinizer } from './determinizer.js';
import { withoutFirst, firstOf, type Moves, movesOf } from './moves.js';

const DEPTH = 32;
const WIDTH = 20;
const DISCOUNT = 0.97;

/** A sequence of moves, and where it leads. */
interface BeamNode {
  readonly game: Game;
  firstMove: number;
  /** The discounted rewards on the way. */
  value: number;
  position: PositionValue;
}

/** Beam search for the most rewarding moves, in one scenario where nothing unlikely happens. Gives the first. */
export function bestFirstMove(root: Game, firstMoves: Moves, heuristic: Heuristic): number {
  const firstMove = firstOf(firstMoves);
  if (withoutFirst(firstMoves) === 0) return firstMove;
  const determinizer = new Determinizer(root, Math.round);
  const position = heuristic.evaluate(root);
  // Enough for two beams and a node on trial. One that leaves a beam comes back here.
  const spare = determinizer.copies(2 * WIDTH + 1).map((game) => ({ game, firstMove, value: 0, position }));
  let beam = spare.splice(-1);
  let bestClear: Pick<BeamNode, 'firstMove' | 'value'> | undefined;

  for (let depth = 0, weight = 1; depth < DEPTH; depth++, weight *= DISCOUNT) {
    const next: BeamNode[] = [];
    for (const from of beam) {
      for (
        let moves = depth === 0 ? firstMoves : movesOf(from.game);
        moves !== 0;
        moves = withoutFirst(moves)
      ) {
        const node = spare.pop()!;
        node.firstMove = depth === 0 ? firstOf(moves) : from.firstMove;
        copyGame(from.game, node.game);
        determinizer.select(0, depth);
        const events = tick(node.game, firstOf(moves));
        let dropped: BeamNode | undefined = node;
        if (!(events & (Event.Death | Event.Clear))) {
          node.position = heuristic.evaluate(node.game);
          node.value = from.value + weight * heuristic.reward(from.position, node.game, node.position);
          dropped = insert(next, node);
        } else if (!(events & Event.Death)) {
          const value = from.value + weight * heuristic.clearReward(from.position);
          if (!bestClear || value > bestClear.value) bestClear = { firstMove: node.firstMove, value };
        }
        if (dropped) spare.push(dropped);
      }
    }
    if (next.length === 0) return (bestClear ?? beam[0]).firstMove;
    spare.push(...beam);
    beam = next;
    if (!bestClear && next.every((node) => node.firstMove === next[0].firstMove)) break;
  }
  return (bestClear && bestClear.value >= beam[0].value ? bestClear : beam[0]).firstMove;
}

/** Keeps the beam sorted, with one node to a place so that it stays spread out. Returns the node left out. */
function insert(beam: BeamNode[], node: BeamNode): BeamNode | undefined {
  let at = 0;
  while (at < beam.length && at < WIDTH - 1 && !isSamePlace(beam[at].game.state, node.game.state)) at++;
  const rival = beam.at(at);
  if (rival && rival.value >= node.value) return node;
  for (; at > 0 && beam[at - 1].value < node.value; at--) beam[at] = beam[at - 1];
  beam[at] = node;
  return rival;
}

function isSamePlace(a: Int32Array, b: Int32Array): boolean {
  if (a[Field.Tile] !== b[Field.Tile] || a[Field.Progress] !== b[Field.Progress]) return false;
  return a[Field.Progress] === 0 || a[Field.Heading] === b[Field.Heading];
}
