import { checkAction } from '../env/api/checks.js';
import { cloneGame, type Game, tick } from '../env/engine/game.js';
import { openDirections } from '../env/engine/phases.js';
import { Field, Outcome } from '../env/engine/state.js';
import { PacmanGymError } from '../env/core/errors.js';
import { guardedStateOf } from '../env/core/merged-state.js';
import { OUTCOME_NAMES, type OutcomeName, type PacManState } from '../env/engine/pacman-state.js';
import { ACTIONS } from './actions.js';
import type { Fork, Turn } from './agent.js';

export class GameFork implements Fork {
  constructor(readonly game: Game) {}

  get score(): number {
    return this.game.state[Field.Score];
  }

  get lives(): number {
    return this.game.state[Field.Lives];
  }

  get dotsLeft(): number {
    return this.game.state[Field.DotsLeft];
  }

  get outcome(): OutcomeName {
    return OUTCOME_NAMES[this.game.state[Field.Outcome]];
  }

  tick(action: number): void {
    checkAction(action);
    if (this.game.state[Field.Outcome] !== Outcome.Playing) {
      throw new PacmanGymError(
        `This fork's game is ${this.outcome}. Tick only while its outcome is "playing".`,
      );
    }
    tick(this.game, action);
  }

  actionMask(): Uint8Array {
    const legal = (openDirections(this.game) << 1) | 1;
    return new Uint8Array(ACTIONS).map((_, action) => (legal >> action) & 1);
  }

  state(): PacManState {
    return guardedStateOf(this.game);
  }

  clone(): Fork {
    return new GameFork(cloneGame(this.game));
  }
}

/** A fork as the engine has it, which the built-in agents search far faster. */
export const forkedGame = (turn: Pick<Turn, 'fork'>): Game => (turn.fork() as GameFork).game;
