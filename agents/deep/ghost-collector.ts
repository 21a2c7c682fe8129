// PPO's source of experience for a team: one policy steers every ghost, and learns from their choices alone.
// A ghost's move lasts from one choice to its next, and earns all the rewards in between. So moves end at different
// times, and each takes its game's next row of the rollout as it ends.
import { allocateObservations, allocatePlain } from '../../env/core/buffers.js';
import { type ObservationArray, sizeOf } from '../../env/core/spaces.js';
import { Ghost, ghostAt } from '../../env/engine/state.js';
import { ACTIONS } from '../actions.js';
import { drawAction, softmaxInto } from './actions.js';
import { copyArrays, range } from './arrays.js';
import type { Contest } from './contest.js';
import type { TrainingGames } from './games.js';
import type { Network } from './network.js';
import { definePerGame, type PerGame } from './per-game.js';
import type { Rollout } from './rollout.js';
import type { Job } from './threads.js';
import type { Workspace } from './workspace.js';

const NONE = -1;

/** One ghost's latest move. One that is under way is carried over into the next round. */
interface Move {
  isUnderWay: boolean;
  readonly observation: ObservationArray;
  readonly mask: Uint8Array;
  action: number;
  logProbability: number;
  value: number;
  /** So far: its discounted rewards, and its steps. */
  reward: number;
  steps: number;
  /** The ghost's tile when it chose, and the move's `steps` at the time. */
  tile: number;
  chosenAt: number;
  /** The row of the ghost's previous move, if that is of this episode and this round. */
  previousRow: number;
}

export class GhostCollector {
  private readonly games: TrainingGames;
  private readonly discount: number;
  private readonly observationSize: number;
  /** By seat, for this thread's games. */
  private readonly moves: Move[];
  /** The first empty row of each of those games. */
  private freeRows: Int32Array = new Int32Array();
  private readonly playShares: Job<void, void>;
  private readonly state: PerGame<Move[]>;

  constructor(
    { games, threads, blueprint }: Workspace,
    private readonly network: Network,
    private readonly rollout: Rollout,
  ) {
    this.games = games;
    this.discount = blueprint.hyperparameters.discount;
    this.observationSize = sizeOf(blueprint.space);
    const size = games.envs?.ghosts.size ?? 0;
    this.moves = Array.from({ length: (games.end - games.first) * size }, () => ({
      isUnderWay: false,
      observation: allocateObservations(blueprint.space, 1, allocatePlain),
      mask: new Uint8Array(ACTIONS),
      action: 0,
      logProbability: 0,
      value: 0,
      reward: 0,
      steps: 0,
      tile: NONE,
      chosenAt: 0,
      previousRow: NONE,
    }));
    this.playShares = threads.defineOwned(() => this.playShare());
    this.state = definePerGame(
      threads,
      games,
      (slot) => this.moves.slice(slot * size, (slot + 1) * size).map(copyArrays),
      (slot, moves) => void this.moves.splice(slot * size, size, ...moves.map(copyArrays)),
    );
  }

  collect(): void {
    this.rollout.isEmpty.fill(1);
    this.playShares(this.games.shares);
  }

  saveState(): { moves: Move[][] } {
    return { moves: this.state.save() };
  }

  loadState({ moves }: { moves: Move[][] }): void {
    this.state.load(moves);
  }

  /** Plays all the steps of this thread's games. */
  private playShare(): void {
    const { first, end, envs } = this.games;
    const slots = range(0, end - first);
    this.freeRows = range(first, end);
    for (const move of this.moves) move.previousRow = NONE;
    for (let step = 0; step < this.rollout.steps; step++) {
      const seats = envs.ghosts.waiting(slots);
      // The rollout has one spare row for each game, to show the network.
      for (let at = 0; at < seats.length; at += slots.length) this.act(seats.slice(at, at + slots.length));
      this.step();
    }
  }

  /** Ends these seats' moves, and samples their next ones. */
  private act(seats: number[]): void {
    const { games, rollout, observationSize } = this;
    const team = games.envs.ghosts;
    const { observations, actionMasks } = team.observe(seats);
    const spare = rollout.size + games.first;
    rollout.observations.set(observations, spare * observationSize);
    const rows = range(spare, spare + seats.length);
    const [logits, values] = this.network.forward({ observations: rollout.observations, rows });
    const probabilities = new Float64Array(ACTIONS);

    const actions = seats.map((seat, i) => {
      const move = this.moves[seat];
      const slot = team.slotOf(seat);
      const tile = games.envs.game(slot).state[ghostAt(seat % team.size) + Ghost.Tile];
      // A slow ghost that has not left its tile made no use of its last action, so this one takes its place.
      const isAskedAgain = move.isUnderWay && move.tile === tile && move.steps === move.chosenAt + 1;
      if (!isAskedAgain) {
        this.endMove(slot, move, values[i]);
        move.isUnderWay = true;
        move.reward = move.steps = 0;
      }
      move.tile = tile;
      move.chosenAt = move.steps;
      move.observation.set(observations.subarray(i * observationSize, (i + 1) * observationSize));
      // The no-op stays masked: it would leave the ghost to its own mind.
      for (let action = 1; action < ACTIONS; action++) move.mask[action] = actionMasks[i * ACTIONS + action];
      const logTotal = softmaxInto(probabilities, logits, i * ACTIONS, move.mask, 0);
      move.action = drawAction(probabilities, 0, (games.contest as Contest).random(slot));
      move.logProbability = logits[i * ACTIONS + move.action] - logTotal;
      move.value = values[i];
      return move.action;
    });
    team.act(seats, actions);
  }

  /** Plays those actions, and adds what came of them to every move under way. */
  private step(): void {
    const { terminated, truncated } = this.games.step();
    const { members } = this.games.envs.ghosts;
    for (let slot = 0, seat = 0; slot < terminated.length; slot++) {
      for (let ghost = 0; ghost < members.length; ghost++) {
        const move = this.moves[seat++];
        const reward = members[ghost].results.rewards[slot];
        if (reward !== 0) move.reward += this.discount ** move.steps * reward;
        move.steps++;
        if (!terminated[slot] && !truncated[slot]) continue;
        // Only choices have values. So where the steps ran out, the future is taken to be worth what the last was.
        this.endMove(slot, move, terminated[slot] ? 0 : move.value);
        move.previousRow = NONE;
      }
    }
  }

  /** Puts a move into the rollout, with the value of what follows. A game with more moves than steps loses its last. */
  private endMove(slot: number, move: Move, nextValue: number): void {
    const { rollout } = this;
    const row = this.freeRows[slot];
    const isKept = move.isUnderWay && row < rollout.size;
    move.isUnderWay = false;
    if (!isKept) return;
    this.freeRows[slot] += rollout.numEnvs;
    rollout.isEmpty[row] = 0;
    rollout.observations.set(move.observation, row * this.observationSize);
    rollout.masks.set(move.mask, row * ACTIONS);
    rollout.actions[row] = move.action;
    rollout.logProbabilities[row] = move.logProbability;
    rollout.values[row] = move.value;
    rollout.rewards[row] = move.reward;
    rollout.extraSteps[row] = move.steps - 1;
    // It ends its line, until the ghost's next move joins it.
    rollout.ended[row] = 1;
    rollout.finalValues[row] = nextValue;
    if (move.previousRow !== NONE) {
      rollout.ended[move.previousRow] = 0;
      rollout.skippedRows[move.previousRow] = row - move.previousRow - rollout.numEnvs;
    }
    move.previousRow = row;
  }
}
