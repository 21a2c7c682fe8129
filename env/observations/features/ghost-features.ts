// The `features` of a ghost that a player steers: facts about its four directions, then about itself.
import { DIRECTION_NAMES, allows, opposite } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import { Field, Ghost, type GhostAt, Mode, ghostAt } from '../../engine/state.js';
import type { ObservationPlan, Viewer } from '../encoder.js';
import { Full, fraction, nearness } from '../scales.js';

const WAY_NAMES = ['open', 'heading', 'pacman', 'closer', 'ally', 'pacmanHeading'];
const SELF_NAMES = ['frightened', 'eaten', 'waiting', 'frightLeft', 'dotsLeft', 'facingPacman'];
const NAMES = [...DIRECTION_NAMES.flatMap((way) => WAY_NAMES.map((name) => `${way}.${name}`)), ...SELF_NAMES];

function describeGhost(game: Game, ghost: GhostAt): (number | boolean)[] {
  const { state, board } = game;
  const tile = state[ghost + Ghost.Tile];
  const mode = state[ghost + Ghost.Mode];
  const choices = game.ruleSet.ghostChoices(game, ghost);
  const toPacman = board.distancesTo(state[Field.Tile]);
  const allies = board.ghosts.map((_, index) => ghostAt(index)).filter((ally) => ally !== ghost);

  const ways = DIRECTION_NAMES.flatMap((_, direction) => {
    const isPacmanHeading = direction === state[Field.Heading];
    if (!allows(choices, direction)) return [0, 0, 0, 0, 0, isPacmanHeading];
    const next = board.next[tile * 4 + direction];
    const allyGaps = allies.map((ally) => {
      const at = state[ally + Ghost.Tile];
      return Math.abs(board.x[at] - board.x[next]) + Math.abs(board.y[at] - board.y[next]);
    });
    return [
      1,
      direction === state[ghost + Ghost.Heading],
      nearness(toPacman[next] + 1),
      toPacman[next] < toPacman[tile],
      nearness(Math.min(...allyGaps) + 1),
      isPacmanHeading,
    ];
  });
  return [
    ...ways,
    mode === Mode.Frightened,
    mode === Mode.Eaten,
    isWaiting(game, ghost),
    mode === Mode.Frightened ? fraction(state[Field.FrightLeft], Full.FrightTicks) : 0,
    state[Field.DotsLeft] / board.dotTiles.length,
    state[ghost + Ghost.Heading] === opposite(state[Field.Heading]),
  ];
}

export function planGhostFeatures(viewer: Viewer): ObservationPlan {
  const ghost = ghostAt(viewer);
  return {
    space: { type: 'box', shape: [NAMES.length], dtype: 'float32', low: 0, high: 1, names: NAMES },
    cacheBytes: () => 0,
    fitsAnyBoard: true,
    createEncoder: (out) => ({
      drawBoard() {},
      eraseDot() {},
      drawActors(game, slot) {
        const at = slot * NAMES.length;
        // One maze of a list may have fewer ghosts than another.
        if (ghost < game.ghostsEnd) out.set(describeGhost(game, ghost).map(Number), at);
        else out.fill(0, at, at + NAMES.length);
      },
    }),
  };
}
