// PPO's source of experience for a team: one policy steers every ghost, and learns from their choices alone.
// A ghost's move lasts from one choice to its next, and earns all the rewards in between. So moves end at different
// times, and each goes into the rollout as it ends.
import type { Side } from '../../env/api/match-env.js';
import { allocateObservations, allocatePlain } from '../../env/core/buffers.js';
import { type ObservationArray, sizeOf } from '../../env/core/spaces.js';
import { Ghost, ghostAt } from '../../env/engine/state.js';
import { ACTIONS } from '../actions.js';
import { drawAction, softmaxInto } from './actions.js';
import { copyArrays, loadInto, range } from './arrays.js';
import type { TrainingGames } from './games.js';
import type { Network } from './network.js';
import type { Rollout } from './rollout.js';
import type { Workspace } from './workspace.js';

/** Where choices are rare, a round ends after this many times `rolloutSteps`, with its rollout part full. */
const MAX_STRETCH = 8;
const NONE = -1;

/** The move that each seat has under way. It is carried over from one round to the next. */
interface Moves {
  readonly isUnderWay: Uint8Array;
  readonly observations: ObservationArray;
  readonly masks: Uint8Array;
  readonly actions: Uint8Array;
  readonly logProbabilities: Float32Array;
  readonly values: Float32Array;
  /** So far: its discounted rewards, and its steps. */
  readonly rewards: Float64Array;
  readonly durations: Int32Array;
  /** The ghost's tile, if it had a choice at the last step. */
  readonly tiles: Int32Array;
}

export class GhostCollector {
  private readonly games: TrainingGames;
  private readonly discount: number;
  private readonly observationSize: number;
  private readonly moves: Moves;
  /** For each seat, the rollout's row of its previous move in this episode. */
  private readonly previousRows: Int32Array;

  constructor(
    { games, blueprint }: Workspace,
    private readonly network: Network,
    private readonly rollout: Rollout,
  ) {
    this.games = games;
    this.discount = blueprint.hyperparameters.discount;
    this.observationSize = sizeOf(blueprint.space);
    // Only the main thread has games.
    const seats = games.numEnvs * (games.envs?.ghosts.size ?? 0);
    this.previousRows = new Int32Array(seats);
    this.moves = {
      isUnderWay: new Uint8Array(seats),
      observations: allocateObservations(blueprint.space, seats, allocatePlain),
      masks: new Uint8Array(seats * ACTIONS),
      actions: new Uint8Array(seats),
      logProbabilities: new Float32Array(seats),
      values: new Float32Array(seats),
      rewards: new Float64Array(seats),
      durations: new Int32Array(seats),
      tiles: new Int32Array(seats).fill(NONE),
    };
  }

  /** Plays until the rollout is full. Returns how many steps that took, over all the games. */
  collect(rng: () => number): number {
    const { games, rollout } = this;
    const team = games.envs.ghosts;
    const slots = range(0, games.numEnvs);
    rollout.count = 0;
    this.previousRows.fill(NONE);
    let steps = 0;
    for (; rollout.count < rollout.size && steps < MAX_STRETCH * rollout.steps; steps++) {
      const lastTiles = this.moves.tiles.slice();
      this.moves.tiles.fill(NONE);
      const seats = team.waiting(slots);
      // The network takes as many rows at once as there are games.
      for (let first = 0; first < seats.length; first += games.numEnvs)
        this.act(team, seats.slice(first, first + games.numEnvs), lastTiles, rng);
      this.step(team);
    }
    return steps * games.numEnvs;
  }

  /** Ends these seats' moves, and samples their next ones. */
  private act(team: Side, seats: number[], lastTiles: Int32Array, rng: () => number): void {
    const { rollout, moves, observationSize } = this;
    const { observations, actionMasks } = team.observe(seats);
    rollout.observations.set(observations, rollout.size * observationSize);
    const rows = range(rollout.size, rollout.size + seats.length);
    const [logits, values] = this.network.forward({ observations: rollout.observations, rows });
    const probabilities = new Float64Array(ACTIONS);

    const actions = seats.map((seat, i) => {
      const { state } = this.games.envs.game(team.slotOf(seat));
      moves.tiles[seat] = state[ghostAt(seat % team.size) + Ghost.Tile];
      // A slow ghost that has not left its tile made no use of its last action, so this one takes its place.
      if (moves.tiles[seat] !== lastTiles[seat]) {
        this.endMove(seat, values[i]);
        moves.isUnderWay[seat] = 1;
        moves.rewards[seat] = moves.durations[seat] = 0;
      }
      copyRow(observations, i, moves.observations, seat, observationSize);
      copyRow(actionMasks, i, moves.masks, seat, ACTIONS);
      // The no-op would leave the ghost to its own mind.
      moves.masks[seat * ACTIONS] = 0;
      const logTotal = softmaxInto(probabilities, logits, i * ACTIONS, moves.masks, seat * ACTIONS);
      const action = (moves.actions[seat] = drawAction(probabilities, 0, rng()));
      moves.logProbabilities[seat] = logits[i * ACTIONS + action] - logTotal;
      moves.values[seat] = values[i];
      return action;
    });
    team.act(seats, actions);
  }

  /** Plays those actions, and adds what came of them to every move under way. */
  private step(team: Side): void {
    const { moves, discount } = this;
    const { terminated, truncated } = this.games.step();
    for (let slot = 0, seat = 0; slot < terminated.length; slot++) {
      for (let ghost = 0; ghost < team.size; ghost++, seat++) {
        const reward = team.members[ghost].results.rewards[slot];
        if (reward !== 0) moves.rewards[seat] += discount ** moves.durations[seat] * reward;
        moves.durations[seat]++;
        if (!terminated[slot] && !truncated[slot]) continue;
        // Only choices have values. So where the steps ran out, the future is taken to be worth what the last was.
        this.endMove(seat, terminated[slot] ? 0 : moves.values[seat]);
        moves.tiles[seat] = this.previousRows[seat] = NONE;
      }
    }
  }

  /** Puts a seat's move into the rollout, with the value of what follows it. The last step's overflow is dropped. */
  private endMove(seat: number, nextValue: number): void {
    const { rollout, moves, previousRows } = this;
    const isKept = moves.isUnderWay[seat] && rollout.count < rollout.size;
    moves.isUnderWay[seat] = 0;
    if (!isKept) return;
    const row = rollout.count++;
    copyRow(moves.observations, seat, rollout.observations, row, this.observationSize);
    copyRow(moves.masks, seat, rollout.masks, row, ACTIONS);
    rollout.actions[row] = moves.actions[seat];
    rollout.logProbabilities[row] = moves.logProbabilities[seat];
    rollout.values[row] = moves.values[seat];
    rollout.rewards[row] = moves.rewards[seat];
    rollout.durations[row] = moves.durations[seat];
    // It is the last of its line, until the seat's next move joins it.
    rollout.ended[row] = 1;
    rollout.finalValues[row] = nextValue;
    if (previousRows[seat] !== NONE) {
      rollout.ended[previousRows[seat]] = 0;
      rollout.nextRows[previousRows[seat]] = row;
    }
    previousRows[seat] = row;
  }

  saveState(): { moves: Moves } {
    return { moves: copyArrays(this.moves) };
  }

  loadState({ moves }: { moves?: Moves }): void {
    loadInto(this.moves, moves ?? {});
  }
}

function copyRow(
  from: ObservationArray,
  row: number,
  to: ObservationArray,
  toRow: number,
  width: number,
): void {
  to.set(from.subarray(row * width, (row + 1) * width), toRow * width);
}
