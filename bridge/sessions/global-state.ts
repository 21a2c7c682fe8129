// What PettingZoo calls an env's state, for a critic that sees the whole game: Pac-Man's `vector` observation.
import type { Setup } from '../../env/config/setup.js';
import { allocatePlain } from '../../env/core/buffers.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { type Space, sizeOf } from '../../env/core/spaces.js';
import { extentOfBoard, fitsExtent } from '../../env/engine/extent.js';
import type { Game } from '../../env/engine/game.js';
import { type ObservationPlan, PACMAN } from '../../env/observations/encoder.js';
import { vector } from '../../env/observations/vector.js';

const planOf = ({ extent, maxSteps, frameSkip }: Setup): ObservationPlan =>
  vector(
    {},
    {
      extent,
      viewer: PACMAN,
      maxTicks: maxSteps * frameSkip,
      hasStickyActions: false,
      sharedBoards: 0,
      onlyGame: () => null,
    },
  );

export const stateSpaceOf = (setup: Setup): Space => planOf(setup).space;

export function globalStates(setup: Setup, count: number, gameAt: (index: number) => Game): Float32Array {
  const plan = planOf(setup);
  const states = allocatePlain(Float32Array, count * sizeOf(plan.space));
  const encoder = plan.createEncoder(states, count, allocatePlain);
  for (let slot = 0; slot < count; slot++) {
    const game = gameAt(slot);
    if (!fitsExtent(extentOfBoard(game.board), setup.extent)) {
      throw new PacmanGymError(
        "The maze of this given state is larger than the env's own, so it does not fit the state space. " +
          'Make the env with that maze.',
      );
    }
    encoder.useBoard?.(game, slot);
    encoder.drawBoard(game, slot);
    encoder.drawActors(game, slot);
  }
  return states;
}
