// One game between its players. It knows nothing of time or of the screen.
import {
  type EnvOptions,
  type Info,
  makeParallel,
  type Observation,
  PacmanGymError,
  type ParallelEnv,
  type Replay,
  type Scene,
} from 'pacman-gym';
import { type Agent, steerGhosts, type Turn } from 'pacman-gym/agents';
import { envFor, matchFor } from '../agent-registry.js';
import { MOVES } from '../board/tiles.js';
import type { GameChoice } from '../games.js';
import { CATALOG, turnsOf } from '../internals.js';
import { hunterAction } from './hunter.js';
import { Steering } from './steering.js';

export interface MatchSettings {
  readonly game: GameChoice;
  readonly pacman: 'human' | Agent;
  /** Who steers one of the ghosts, in a two-player game. */
  readonly ghost?: 'human' | 'hunter';
  /** Steers all the ghosts. */
  readonly team?: Agent;
}

/** A person's game is never cut short. This is more than a day of play. */
const MAX_STEPS = 2_000_000;

export class Match {
  readonly env: ParallelEnv;
  readonly pacmanKeys: Steering;
  readonly ghostKeys = new Steering(true);
  /** Which ghost is the second player's. */
  readonly ghostIndex?: number;
  scene: Scene;
  steps = 0;
  isOver = false;
  private observations: Record<string, Observation>;
  private readonly steerTeam?: ReturnType<typeof steerGhosts>;
  private readonly turnAt: (observation: Observation) => Turn;
  /** Whether the rules add a ghost for the second player, as their last. Otherwise the first is taken over. */
  private readonly addsGhost: boolean;

  constructor(
    readonly settings: MatchSettings,
    seed: string,
  ) {
    const { game, pacman, ghost, team } = settings;
    const { twoPlayerRules, stopsOnNoOp } = CATALOG.get(game.id).ruleSet;
    this.addsGhost = twoPlayerRules !== undefined;
    let options: EnvOptions = { ...game.options, maxSteps: MAX_STEPS };
    if (this.addsGhost && ghost) options = { ...options, rules: { ...options.rules, ...twoPlayerRules } };
    if (pacman !== 'human') options = envFor(pacman, { ...game, options }).options;
    const players = ['pacman'];
    if (ghost) {
      this.ghostIndex = this.addsGhost ? makeParallel(game.id, options).agents.length - 2 : 0;
      players.push(`ghost_${this.ghostIndex}`);
    }
    this.env = team
      ? matchFor(pacman, team, { ...game, options })
      : makeParallel(game.id, { ...options, players });
    this.observations = this.env.reset({ seed }).observations;
    this.steerTeam = team && steerGhosts(this.env, team);
    this.scene = this.env.scene();
    this.turnAt = turnsOf(this.env, pacman === 'human' ? undefined : pacman);
    this.pacmanKeys = new Steering(!stopsOnNoOp);
  }

  async step(): Promise<Info> {
    const actions = await this.agentActions();
    if (this.ghostIndex !== undefined)
      actions[`ghost_${this.ghostIndex}`] = this.ghostAction(this.ghostIndex);
    return this.apply(actions);
  }

  /** Plays the moves of a game that was left, to go on from there. */
  async catchUp({ actions, ghostActions = '', hash }: Replay): Promise<void> {
    const { pacman, team } = this.settings;
    const hasMemory = (pacman !== 'human' && pacman.initialState) || team?.initialState;
    const ghosts = this.env.agents.slice(1);
    for (let step = 0; step < actions.length && !this.isOver; step++) {
      // An agent with memory has to have seen it all.
      if (hasMemory) await this.agentActions();
      const moves = ghosts.map((ghost, index) => [ghost, Number(ghostActions[step * ghosts.length + index])]);
      this.apply({ pacman: Number(actions[step]), ...Object.fromEntries(moves) });
    }
    if (this.env.replay().hash !== hash)
      throw new PacmanGymError('This game cannot go on, since its rules have changed. Start a new one.');
  }

  private apply(actions: Record<string, number>): Info {
    const { observations, infos, terminated, truncated } = this.env.step(actions);
    this.steps++;
    this.observations = observations;
    this.scene = this.env.scene();
    this.isOver = terminated.pacman || truncated.pacman;
    if (infos.pacman.deaths > 0) for (const keys of [this.pacmanKeys, this.ghostKeys]) keys.forget();
    return infos.pacman;
  }

  /** Pac-Man's, and the team's. */
  private async agentActions(): Promise<Record<string, number>> {
    const { pacman } = this.settings;
    const turn = this.turnAt(this.observations.pacman);
    const move = pacman === 'human' ? this.pacmanKeys.take(turn.actionMask) : await pacman.act(turn);
    return { ...(await this.steerTeam?.(this.observations)), pacman: move };
  }

  private ghostAction(index: number): number {
    const mask = this.env.actionMask(`ghost_${index}`);
    if (this.settings.ghost === 'hunter') return hunterAction(this.scene, this.env.state(), index, mask);
    const wanted = this.ghostKeys.take(mask);
    if (this.addsGhost || wanted === 0 || mask[wanted]) return wanted;
    // Until the wanted turn opens it goes straight on, where its own mind might have turned off.
    return MOVES.find(({ name }) => name === this.scene.ghosts[index].heading)?.action ?? 0;
  }
}
