// An episode as a list of frames, from an agent at play or from a replay.
import {
  type Env,
  type ParallelEnv,
  make,
  makeParallel,
  type Observation,
  parseReplay,
  playReplay,
  type Replay,
  type Scene,
  type Space,
} from 'pacman-gym';
import { type Agent, playEpisode, playMatch, type TimeStep } from 'pacman-gym/agents';
import { envFor, matchFor } from '../agent-registry.js';
import { checkFitsPage, type GameChoice } from '../games.js';

/** The game before a step is taken. */
export interface Frame {
  readonly scene: Scene;
  /** The action that led here, and its reward. The first frame has no action. */
  readonly action: number | null;
  readonly reward: number;
  /** What the agent makes of this moment, if it can say. */
  readonly explanation?: { readonly probabilities: ArrayLike<number>; readonly value: number };
  /** Roughly how much memory it holds. */
  readonly bytes: number;
  observation(): Observation;
}

export interface Episode {
  readonly id: string;
  readonly space: Space;
  readonly frames: AsyncIterable<Frame> | Iterable<Frame>;
  replay(): Replay;
}

/** For a frame's small objects. */
const OVERHEAD_BYTES = 1000;

export function agentEpisode(agent: Agent, team: Agent | undefined, game: GameChoice, seed: string): Episode {
  if (team) {
    const env = matchFor(agent, team, game);
    return episodeOf(agent, env, env.observationSpace('pacman'), playMatch(agent, team, env, seed));
  }
  const env = envFor(agent, game);
  return episodeOf(agent, env, env.observationSpace, playEpisode(agent, env, seed));
}

function episodeOf(
  agent: Agent,
  env: Env | ParallelEnv,
  space: Space,
  steps: AsyncIterable<TimeStep>,
): Episode {
  async function* frames(): AsyncGenerator<Frame> {
    for await (const { action, reward, done, turn } of steps) {
      const { observation } = turn;
      const scene = sceneOf(env);
      checkFitsPage(scene.maze);
      const bytes =
        OVERHEAD_BYTES + scene.cells.length + (typeof observation === 'number' ? 0 : observation.byteLength);
      yield {
        scene,
        action,
        reward,
        bytes,
        explanation: done ? undefined : agent.explain?.(turn),
        observation: () => observation,
      };
    }
  }
  return { id: env.id, space, frames: frames(), replay: () => env.replay() };
}

/** A ghost that an agent steers pays no heed to its own mind's target, so it is shown with none. */
function sceneOf(env: Env | ParallelEnv): Scene {
  const scene = env.scene();
  if (!('agents' in env)) return scene;
  const ghosts = scene.ghosts.map((ghost, index) =>
    env.agents.includes(`ghost_${index}`) ? { ...ghost, target: null } : ghost,
  );
  return { ...scene, ghosts };
}

/** Throws unless the replay can begin, and fits the page. */
export function readReplay(text: string): Replay {
  const replay = parseReplay(text);
  const [start] = playReplay(replay);
  checkFitsPage(start.env.scene().maze);
  return replay;
}

/** A playback gives no observations, so each frame keeps a snapshot that a second game can look at. */
export function replayEpisode(replay: Replay): Episode {
  const viewer = viewerOf(replay);
  function* frames(): Generator<Frame> {
    let step = 0;
    for (const { env, reward } of playReplay(replay)) {
      const [scene, snapshot] = [sceneOf(env), env.snapshot()];
      const action = step === 0 ? null : Number(replay.actions[step - 1]);
      const bytes = OVERHEAD_BYTES + scene.cells.length + snapshot.length;
      yield { scene, action, reward, bytes, observation: () => viewer.observe(snapshot) };
      step++;
    }
  }
  return { id: replay.envId, space: viewer.space, frames: frames(), replay: () => replay };
}

function viewerOf({ envId, options, ghostActions }: Replay): {
  space: Space;
  observe(snapshot: Uint8Array): Observation;
} {
  if (ghostActions === undefined) {
    const env = make(envId, options);
    return { space: env.observationSpace, observe: (snapshot) => env.restore(snapshot).observation };
  }
  const env = makeParallel(envId, options);
  const [first] = env.agents;
  return {
    space: env.observationSpace(first),
    observe: (snapshot) => env.restore(snapshot).observations[first],
  };
}
