// Copies of a session's games in the observation that an agent reads, from which it picks its moves.
import type { Agent } from '../../agents/agent.js';
import { checkFit } from '../../agents/check-fit.js';
import { viewOf, withoutGhostRewards, withViewOf } from '../../agents/game-choice.js';
import { beginEpisode, chooseActions, type EpisodeContext } from '../../agents/turn.js';
import { MatchEnv, type Side } from '../../env/api/match-env.js';
import { withTeam } from '../../env/config/players.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { Field } from '../../env/engine/state.js';
import type { ActionsJob, Reply } from '../protocol.js';
import { agentNamed } from './agents.js';

const MIRRORS_KEPT = 4;

export class Mirrors {
  /** The latest used comes last. */
  private readonly kept = new Map<string, Mirror>();

  get memoryBytes(): number {
    return Math.ceil([...this.kept.values()].reduce((sum, { envs }) => sum + envs.memoryBytes, 0));
  }

  /** The actions of those `players` that are on the agent's side. */
  async actions({ snapshot, playing, players, ...job }: ActionsJob, memoryLimit: number): Promise<Reply> {
    const agent = await agentNamed(job.agent);
    const isTeam = agent.player === 'ghosts';
    const agents = players.filter((player) => (player !== 'pacman') === isTeam);
    if (agents.length === 0) {
      const side = isTeam ? 'the ghosts, and none of them is' : 'Pac-Man, who is not';
      throw new PacmanGymError(`${show(agent.name)} plays ${side} an agent in this env.`);
    }

    const key = JSON.stringify(job);
    let mirror = this.kept.get(key);
    this.kept.delete(key);
    for (const stale of [...this.kept.keys()].slice(0, 1 - MIRRORS_KEPT)) this.kept.delete(stale);
    const room = Math.max(1, memoryLimit - this.memoryBytes);
    mirror ??= new Mirror(agent, job, room);
    mirror.envs.memoryLimit = room;
    this.kept.set(key, mirror);

    const byMember = await mirror.actions(snapshot, playing);
    const memberOf = (player: string): number => (isTeam ? Number(player.slice('ghost_'.length)) : 0);
    return { fields: { agents }, frames: agents.map((player) => byMember[memberOf(player)]) };
  }
}

class Mirror {
  readonly envs: MatchEnv;
  private readonly side: Side;
  /** Each seat's episode, with the step that the agent's chance has reached in it. */
  private readonly episodes: { seed: string; step: number; context: EpisodeContext }[] = [];
  private drawsAMove?: number;

  constructor(
    private readonly agent: Agent,
    { env: id, options: given, count }: Pick<ActionsJob, 'env' | 'options' | 'count'>,
    memoryLimit: number,
  ) {
    if (agent.initialState || (viewOf(agent).frameStack ?? 1) > 1) {
      throw new PacmanGymError(
        `${show(agent.name)} remembers earlier steps, so one position does not give its move. Evaluate it instead.`,
      );
    }
    const isTeam = agent.player === 'ghosts';
    const game = withViewOf(isTeam ? {} : agent, { id, options: withoutGhostRewards(given) });
    const options = { ...game.options, memoryLimit };
    this.envs = new MatchEnv(id, count, isTeam ? withTeam(id, options, viewOf(agent)) : options);
    this.side = isTeam ? this.envs.ghosts : this.envs.pacman;
    checkFit(agent, game, this.side.space);
  }

  /** For each member of the side. A game that has ended, and a ghost with no choice, get the no-op. */
  async actions(snapshot: Uint8Array, playing: readonly number[]): Promise<Uint8Array[]> {
    const { side } = this;
    this.envs.restore(snapshot);
    const seats = side.waiting(playing);
    if (seats.length > 0) this.drawsAMove ??= await this.countDraws(seats[0]);
    const contexts = seats.map((seat) => this.contextOf(seat));
    const actions = await chooseActions(this.agent, side.space, side.observe(seats), contexts);
    for (const member of side.members) member.actions.fill(0);
    side.act(seats, actions);
    return side.members.map((member) => member.actions.slice());
  }

  /**
   * The agent's chance is wound on to where it would be had it moved at every step so far. So its move depends on
   * the game alone, and following a Pac-Man's moves gives the very episode of his evaluation.
   */
  private contextOf(seat: number): EpisodeContext {
    const slot = this.side.slotOf(seat);
    const [seed, step] = [this.envs.episodeSeed(slot), this.envs.game(slot).state[Field.Steps]];
    const known = this.episodes[seat];
    const { step: reached, context } =
      known?.seed === seed && known.step <= step ? known : { step: 0, context: this.begin(seat) };
    for (let draws = (step - reached) * (this.drawsAMove ?? 0); draws > 0; draws--) context.random();
    this.episodes[seat] = { seed, step: step + 1, context };
    return context;
  }

  private begin(seat: number): EpisodeContext {
    const { agent, envs, side } = this;
    const slot = side.slotOf(seat);
    const ghost = side.isGhosts ? seat % side.size : undefined;
    return beginEpisode(agent, envs.episodeSeed(slot), (seed) => envs.fork(slot, seed), ghost);
  }

  /** Each built-in and shipped agent draws equally often at every move. A fork is one draw. */
  private async countDraws(seat: number): Promise<number> {
    const { random, fork, ...context } = this.begin(seat);
    let draws = 0;
    const counting = { ...context, random: () => (draws++, random()), fork: () => (draws++, fork()) };
    await chooseActions(this.agent, this.side.space, this.side.observe([seat]), [counting]);
    return draws;
  }
}
