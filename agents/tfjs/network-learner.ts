// All that surrounds PPO and DQN on the main thread: their settings, their network and threads, and what they save.
import type * as tf from '@tensorflow/tfjs';
import seedrandom from 'seedrandom';
import type { Player } from '../../env/config/players.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { validate } from '../../env/core/validate.js';
import { createRandom, type EnvOptions, type Space } from '../../env/index.js';
import { checkArchitecture, defaultArchitecture, isDense } from '../deep/architecture.js';
import { checkSizes, drawBlueprint, scaleFirstLayer } from '../deep/blueprint.js';
import type { GamesState, TrainingGames } from '../deep/games.js';
import { setUpMatch } from '../deep/match-setup.js';
import type { NetworkHyperparameters } from '../deep/hyperparameters.js';
import type { Layout, Network } from '../deep/network.js';
import { planeScales } from '../deep/planes.js';
import type { Recipe, Trainer } from '../deep/recipe.js';
import { Threads } from '../deep/threads.js';
import { createWorkspace } from '../deep/workspace.js';
import type { Algorithm, Learner, Rival, Round, Task, Workers } from '../training/learner.js';
import { createModel, getWeights, setWeights, weightSpecsOf } from './models.js';
import {
  playOnTfjs,
  readDensePolicy,
  readNetworkPolicy,
  readWeights,
  saveNetworkPolicy,
} from './network-policy.js';
import type { OwnCode } from './own-code.js';
import { TfjsNetwork } from './tfjs-network.js';

interface NetworkState {
  rounds: number;
  /**
   * A run that release 0.1.0 began lacks it, and goes on as it was: with `createRandom`, which would take a tenth of a
   * new run's time, with no `planeScales`, and with that release's `discrete` numbers.
   */
  version?: 2;
  weights: Float32Array[];
  games: GamesState;
}

/** PPO or DQN, with any code of the user's. */
export function networkAlgorithm(recipe: Recipe, own: OwnCode = {}): Algorithm {
  return {
    fitsKernels({ env, envOptions, player, hyperparameters }) {
      const { plan, observation } = setUpMatch({ envId: env, envOptions, player });
      return isDense(
        settle(recipe, { space: plan.space, observation, player }, hyperparameters, own).network,
      );
    },
    portablePolicy({ policy, observationSpace: space, player, training }) {
      const { network = '' } = (training.hyperparameters ?? {}) as { network?: string };
      return isDense(network)
        ? readDensePolicy(policy, network, { space, heads: recipe.heads }, player)
        : undefined;
    },
    createLearner: (task) => new NetworkLearner(recipe, task, own),
    readPolicy: (saved, space, player) => readNetworkPolicy(saved, space, recipe.heads, player),
  };
}

/** The user's hyperparameters, checked, with the defaults filled in. */
function settle(
  recipe: Recipe,
  { space, observation, player }: { space: Space; observation: EnvOptions['observation']; player?: Player },
  given: object,
  { model, reward }: OwnCode,
): NetworkHyperparameters {
  const isGrid = (typeof observation === 'object' ? observation.type : observation) === 'grid';
  const architecture = defaultArchitecture(space, given, { isCustom: model !== undefined, isGrid });
  const defaults = { ...recipe.defaults(space, architecture.network, player), ...architecture };
  const settings = validate(recipe.schema, { ...defaults, ...given }, 'hyperparameter');
  checkArchitecture(space, settings, model !== undefined);
  checkSizes(recipe, space, settings);
  if (player === 'ghosts' && settings.memory)
    throw new PacmanGymError('A team cannot have "memory". Leave it out, or give the ghosts a frameStack.');
  if (player === 'ghosts' && reward)
    throw new PacmanGymError("A `reward` function is for Pac-Man. Weigh a team's rewards with ghostRewards.");
  return settings;
}

class NetworkLearner implements Learner<NetworkState> {
  readonly envOptions: EnvOptions;
  readonly observationSpace: Space;
  readonly hyperparameters: NetworkHyperparameters;
  readonly threads: number;
  readonly rival: Rival;
  /** The first is the one that is saved. On the kernels it only gives the first weights, and holds the last. */
  private readonly models: tf.LayersModel[] = [];
  private readonly workers?: Workers;
  private readonly games: TrainingGames;
  private readonly trainer: Trainer;
  private readonly seed: string;
  private rounds = 0;
  private readonly version: NetworkState['version'];

  constructor(recipe: Recipe, task: Task, own: OwnCode) {
    this.version = task.resumes ? (task.resumes as NetworkState).version : 2;
    const { envOptions, options, observation, plan } = setUpMatch(task);
    const { space: given, version1Size } = plan;
    const space: Space = this.version || !version1Size ? given : { type: 'discrete', n: version1Size };
    const settings = settle(recipe, { space, observation, player: task.player }, task.hyperparameters, own);
    if (settings.handicap && !options.players)
      throw new PacmanGymError(
        '"handicap" is for an agent that plays the other side. Name an opponent, or leave it out.',
      );
    const { heads } = recipe;
    this.envOptions = envOptions;
    this.observationSpace = space;
    this.hyperparameters = settings;
    this.seed = task.seed;

    const { compute, opponents = [] } = task;
    const usesKernels = compute ? compute.backend === 'kernels' : isDense(settings.network);
    const modelAt = (index: number): tf.LayersModel =>
      (this.models[index] ??= createModel(space, heads, settings, task.seed, own.model));
    try {
      const layout = {
        space,
        heads,
        isCentered: settings.network === 'centered',
        weightSpecs: weightSpecsOf(modelAt(0)),
      };
      const needsMainThread =
        own.reward !== undefined ||
        opponents.some(({ portable }) => portable === undefined) ||
        !compute?.workers?.canPlay(options);
      const readsPlanes = this.version && isDense(settings.network) && settings.hidden.length > 0;
      const scales = readsPlanes ? planeScales(space) : [];
      const blueprint = drawBlueprint(recipe, { ...task, envOptions: options }, layout, settings, {
        usesKernels,
        needsMainThread,
        scales,
      });
      this.threads = blueprint.threads;
      if (this.threads > 1) this.workers = compute?.workers?.start(blueprint, this.threads);

      let made = 0;
      const workspace = createWorkspace(blueprint, new Threads(this.threads, 0, this.workers), {
        reward: own.reward,
        createNetwork: usesKernels
          ? undefined
          : (allocate): Network => new TfjsNetwork(modelAt(made++), layout, allocate),
      });
      this.games = workspace.games;
      this.trainer = recipe.create(workspace, settings);
      this.trainer.network.setWeights(getWeights(modelAt(0)));
      scaleFirstLayer(this.trainer.network.weights, blueprint);
      this.trainer.network.refresh();

      opponents.forEach(({ agent, portable = agent }, place) => this.games.contest?.meet(place, portable));
      this.rival = this.createRival(task, layout, usesKernels ? undefined : (place) => modelAt(made + place));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** A network that the kernels cannot compute needs a model for each of its frozen versions. */
  private createRival(
    { player, opponents = [] }: Task,
    layout: Layout,
    modelFor?: (place: number) => tf.LayersModel,
  ): Rival {
    const { sampleActions } = this.hyperparameters;
    return {
      getWeights: () => this.trainer.network.getWeights(),
      meet: (place, version) => this.games.contest?.meet(opponents.length + place, version),
      freeze(place, weights) {
        const version = { layout, weights, rewardScale: 1, player, sampleActions };
        if (!modelFor) return version;
        const model = modelFor(place);
        setWeights(model, weights);
        return { name: 'network', ...playOnTfjs(model, version) };
      },
    };
  }

  async startFrom({ policy }: { policy: unknown }): Promise<void> {
    const { weights, shapes, rewardScale } = readWeights(policy);
    const needed = weightSpecsOf(this.models[0]).map(({ shape }) => shape);
    if (JSON.stringify(shapes) !== JSON.stringify(needed)) {
      const layers = (all: number[][]): string =>
        all
          .filter(({ length }) => length > 1)
          .map((shape) => shape.join('x'))
          .join(', ');
      throw new PacmanGymError(
        `The agent to start from has layers of ${layers(shapes)}, and this run's are ${layers(needed)}. ` +
          'Leave out "network", "hidden", "convolutions" and "memory", or give the model that it was trained with.',
      );
    }
    this.trainer.network.setWeights(weights);
    this.games.assumeRewardScale(rewardScale);
  }

  /** Each round has a generator of its own, so a checkpoint needs only their count. */
  learn(progress: number): Round {
    const seed = `${this.seed}/round/${this.rounds++}`;
    const rng = this.version ? seedrandom.alea(seed) : createRandom(seed);
    const { handicap = 0 } = this.hyperparameters;
    this.games.contest?.beginRound(rng, handicap * Math.max(0, 1 - 2 * progress));
    return this.trainer.learn(progress, rng);
  }

  saveState(): NetworkState {
    const { rounds, version, trainer, games } = this;
    return {
      ...trainer.saveState(),
      rounds,
      version,
      weights: trainer.network.getWeights(),
      games: games.saveState(),
    };
  }

  loadState({ rounds, weights, games, ...rest }: NetworkState): void {
    // This refuses weights that do not fit.
    setWeights(this.models[0], weights);
    this.trainer.network.setWeights(weights);
    this.trainer.loadState(rest);
    this.games.loadState(games);
    this.rounds = rounds;
  }

  savePolicy(): unknown {
    const weights = this.trainer.network.getWeights();
    return saveNetworkPolicy(this.models[0], weights, this.games.rewardScale, this.hyperparameters);
  }

  dispose(): void {
    this.workers?.close();
    for (const model of this.models.splice(0)) model.dispose();
  }
}
