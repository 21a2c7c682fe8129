// Self-play: Pac-Man and a team take turns to learn, each against a pool of the other's past versions.
// It is two ordinary learners, so budgets, checkpoints and files treat it as any other.
import { z } from 'zod';
import { type ParallelOptions, without } from '../../env/config/options.js';
import { type Player, PLAYERS } from '../../env/config/players.js';
import { createRandom } from '../../env/core/seed.js';
import type { Space } from '../../env/core/spaces.js';
import { record, validate } from '../../env/core/validate.js';
import { TEAM_DEFAULTS } from '../deep/match-setup.js';
import { viewOf, withoutGhostRewards, withoutView } from '../game-choice.js';
import type { AgentFile } from './agent-file.js';
import type { Algorithm, Learner, Opponent, Rival, Round, Task } from './learner.js';

const SETTINGS = record({
  /** How long one side learns before the other does. */
  turnSteps: z.int().min(1).default(200_000),
  /** How many past versions of a side are kept. */
  poolSize: z.int().min(1).max(32).default(8),
});
type Settings = z.output<typeof SETTINGS>;

/** A hyperparameter whose name starts with this is the team's. */
const TEAM_PREFIX = 'ghosts.';

/** A Pac-Man who starts from random weights needs no handicap. And a varied team shows him more traps. */
const FOR_TEAM = { handicap: 0, entropyWeight: 0.03 };

/** What self-play takes beside Pac-Man's own hyperparameters. */
export type SelfPlayHyperparameters = Settings & Record<`${typeof TEAM_PREFIX}${string}`, unknown>;

type BySide<Value> = Record<Player, Value>;
type SideLearner = Learner & { rival: Rival };

interface SelfPlayState {
  /** How many turns have ended. Pac-Man has the even ones. */
  turns: number;
  stepsInTurn: number;
  /** The weights of each side's past versions, by their place in the pool. */
  versions: BySide<Float32Array[][]>;
  learners: BySide<unknown>;
}

const otherSide = (player: Player): Player => (player === 'pacman' ? 'ghosts' : 'pacman');

const bySide = <Value>(valueOf: (player: Player) => Value): BySide<Value> => ({
  pacman: valueOf('pacman'),
  ghosts: valueOf('ghosts'),
});

export function selfPlay(algorithms: BySide<Algorithm>): Algorithm {
  return {
    fitsKernels({ env, envOptions, hyperparameters }) {
      const tasks = splitTask({ envId: env, envOptions, hyperparameters, seed: '' });
      return PLAYERS.every((player) => algorithms[player].fitsKernels?.({ ...tasks[player], env }));
    },
    createLearner: (task) => new SelfPlay(algorithms, task),
    readPolicy: algorithms.pacman.readPolicy,
  };
}

/** Gives each side its own options, hyperparameters and fixed opponents. */
function splitTask(task: Task): BySide<Task> {
  const { envId, seed, opponents = [{ agent: null, portable: null }] } = task;
  const {
    ghostObservation = TEAM_DEFAULTS.observation,
    ghostFrameStack,
    ...game
  }: ParallelOptions = task.envOptions;
  const teamView = { observation: ghostObservation, ...(ghostFrameStack && { frameStack: ghostFrameStack }) };
  const pacmanOptions = withoutGhostRewards(game);
  const given = Object.entries(task.hyperparameters).filter(([name]) => !Object.hasOwn(SETTINGS.shape, name));
  const ofPacman = given.filter(([name]) => !name.startsWith(TEAM_PREFIX));
  const ofTeam = given.flatMap(([name, value]) =>
    name.startsWith(TEAM_PREFIX) ? [[name.slice(TEAM_PREFIX.length), value]] : [],
  );
  const isTeam = ({ agent }: Opponent): boolean => agent === null || agent.player === 'ghosts';
  const resumes = (task.resumes as SelfPlayState | undefined)?.learners;
  return {
    pacman: {
      ...task,
      envOptions: pacmanOptions,
      hyperparameters: { sampleActions: true, ...Object.fromEntries(ofPacman) },
      opponents: opponents.filter(isTeam),
      rivalView: teamView,
      resumes: resumes?.pacman,
    },
    ghosts: {
      ...task,
      player: 'ghosts',
      seed: `${seed}/ghosts`,
      envOptions: { ...without(withoutView(game), ['rewards']), ...teamView },
      hyperparameters: { ...FOR_TEAM, ...Object.fromEntries(ofTeam) },
      opponents: opponents.filter((opponent) => !isTeam(opponent)),
      rivalView: viewOf({ envId, envOptions: pacmanOptions }),
      resumes: resumes?.ghosts,
    },
  };
}

class SelfPlay implements Learner<SelfPlayState> {
  readonly sides = {} as BySide<SideLearner>;
  readonly envOptions: ParallelOptions;
  readonly observationSpace: Space;
  readonly hyperparameters: object;
  readonly threads?: number;
  private readonly settings: Settings;
  private readonly tasks: BySide<Task>;
  private turns = 0;
  private stepsInTurn = 0;
  private readonly versions = bySide((): Float32Array[][] => []);

  constructor(algorithms: BySide<Algorithm>, task: Task) {
    const { turnSteps, poolSize } = task.hyperparameters;
    this.settings = validate(SETTINGS, { turnSteps, poolSize }, 'hyperparameter');
    this.tasks = splitTask(task);
    try {
      for (const player of PLAYERS)
        this.sides[player] = algorithms[player].createLearner(this.tasks[player]) as SideLearner;
    } catch (error) {
      this.dispose();
      throw error;
    }
    const { pacman, ghosts } = this.sides;
    const { observation: ghostObservation, ghostRewards }: ParallelOptions = ghosts.envOptions;
    this.envOptions = { ...task.envOptions, ghostObservation, ghostRewards };
    this.observationSpace = pacman.observationSpace;
    this.hyperparameters = {
      ...pacman.hyperparameters,
      ...this.settings,
      ...withPrefix(ghosts.hyperparameters),
    };
    this.threads = pacman.threads;
  }

  async startFrom(file: Pick<AgentFile, 'policy'>): Promise<void> {
    await this.sides.pacman.startFrom?.(file);
  }

  /** One round of the side whose turn it is. Only Pac-Man's episodes are reported, so that their averages mean one thing. */
  learn(progress: number): Round {
    const player = PLAYERS[this.turns % 2];
    if (this.stepsInTurn === 0) this.addVersion(otherSide(player));
    const round = this.sides[player].learn(progress);
    this.stepsInTurn += round.steps;
    if (this.stepsInTurn >= this.settings.turnSteps) [this.turns, this.stepsInTurn] = [this.turns + 1, 0];
    return player === 'pacman' ? round : { ...round, episodes: [], losses: withPrefix(round.losses) };
  }

  /** Adds a side as it is now to the other's pool. In a full one it replaces a version at random, so old ones thin out. */
  private addVersion(player: Player): void {
    const { poolSize } = this.settings;
    const { length } = this.versions[player];
    const random = createRandom(`${this.tasks.pacman.seed}/turn/${this.turns}`);
    const place = length < poolSize ? length : Math.floor(random() * poolSize);
    this.setVersion(player, place, this.sides[player].rival.getWeights());
  }

  private setVersion(player: Player, place: number, weights: Float32Array[]): void {
    this.versions[player][place] = weights;
    this.sides[otherSide(player)].rival.meet(place, this.sides[player].rival.freeze(place, weights));
  }

  saveState(): SelfPlayState {
    const { turns, stepsInTurn, versions, sides } = this;
    return {
      turns,
      stepsInTurn,
      versions: bySide((player) => [...versions[player]]),
      learners: bySide((player) => sides[player].saveState()),
    };
  }

  loadState({ turns, stepsInTurn, versions, learners }: SelfPlayState): void {
    [this.turns, this.stepsInTurn] = [turns, stepsInTurn];
    // The pools come first, since the games under way name their opponents.
    for (const player of PLAYERS)
      versions[player].forEach((weights, place) => this.setVersion(player, place, weights));
    for (const player of PLAYERS) this.sides[player].loadState(learners[player]);
  }

  savePolicy(): unknown {
    return this.sides.pacman.savePolicy();
  }

  dispose(): void {
    for (const side of Object.values(this.sides)) side.dispose?.();
  }
}

function withPrefix<Value>(fields: object): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [TEAM_PREFIX + name, value as Value]),
  );
}
