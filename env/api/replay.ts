// Reads replays and plays them back.
import { fromBase64 } from '@exodus/bytes/base64.js';
import { z } from 'zod';
import type { ParallelOptions } from '../config/options.js';
import { PacmanGymError } from '../core/errors.js';
import type { Seed } from '../core/seed.js';
import { FORMATS, fieldsOf, refuseNewer } from '../core/stored.js';
import { validate } from '../core/validate.js';
import type { Scene } from '../render/scene.js';
import { Env } from './env.js';
import { ParallelEnv } from './parallel-env.js';
import { REPLAY_VERSION, type Replay, checkOf, hashText } from './recording.js';

export type { Replay };

const actionDigits = z.string().regex(/^[0-4]*$/, 'Expected a digit from 0 to 4 for each action');
const REPLAY = z.object({
  format: z.literal(FORMATS.replay),
  version: z.literal(REPLAY_VERSION),
  envId: z.string(),
  options: z.looseObject({}),
  seed: z.string().optional(),
  mazeId: z.int().optional(),
  variantId: z.int().optional(),
  state: z.looseObject({}).optional(),
  snapshot: z.base64().optional(),
  actions: actionDigits,
  ghostActions: actionDigits.optional(),
  checks: z.string(),
  hash: z.string(),
});

/** Checks a replay, given as JSON text or as the data that it holds. */
export function parseReplay(source: unknown): Replay {
  const data = fieldsOf(source, (reason) => `The replay is not valid JSON (${reason}). Is the file whole?`);
  if (data.format !== FORMATS.replay) {
    throw new PacmanGymError(
      `This is not a replay: it has no "format": "${FORMATS.replay}". env.replay() makes one.`,
    );
  }
  refuseNewer('The replay', data.version, REPLAY_VERSION);
  const replay = validate(REPLAY, data, 'replay field') as unknown as Replay;
  if (replay.seed === undefined && replay.snapshot === undefined) {
    throw new PacmanGymError(
      'The replay has neither a seed nor a snapshot to start from. Is the file whole?',
    );
  }
  const { actions, ghostActions, checks, options } = replay;
  const ghosts = Array.isArray(options.players)
    ? options.players.filter((agent) => agent !== 'pacman').length
    : 0;
  if (checks.length !== 2 * actions.length || (ghostActions?.length ?? 0) !== ghosts * actions.length) {
    throw new PacmanGymError(
      `The replay's ${actions.length} actions do not match its ${checks.length / 2} checks and ` +
        `${ghostActions?.length ?? 0} ghostActions. It was edited or damaged, so record it again.`,
    );
  }
  return replay;
}

/** The replay of an episode whose seed and actions are known, such as one from a batch. */
export function recordReplay(episode: {
  envId: string;
  options?: ParallelOptions;
  seed: Seed;
  /** Where they were chosen, and not drawn. */
  mazeId?: number;
  variantId?: number;
  actions: ArrayLike<number>;
  /** For a parallel game: for each step, an action for each ghost that is an agent. */
  ghostActions?: ArrayLike<number>;
}): Replay {
  const { envId, options, seed, mazeId, variantId, actions, ghostActions } = episode;
  const env = ghostActions === undefined ? new Env(envId, options) : new ParallelEnv(envId, options);
  env.reset({ seed, mazeId, variantId });
  for (let step = 0; step < actions.length; step++) playStep(env, step, actions, ghostActions);
  return env.replay();
}

/** Plays one step of a record, whose actions are numbers or digits. The reward is Pac-Man's. */
function playStep(
  env: Env | ParallelEnv,
  step: number,
  actions: ArrayLike<number> | string,
  ghostActions: ArrayLike<number> | string = '',
): { reward: number; isOver: boolean } {
  const read = (list: ArrayLike<number> | string, at: number): number =>
    typeof list === 'string' ? Number(list[at]) : list[at];
  if (env instanceof Env) {
    const { reward, terminated, truncated } = env.step(read(actions, step));
    return { reward, isOver: terminated || truncated };
  }
  const { agents } = env;
  let at = step * agents.filter((agent) => agent !== 'pacman').length;
  const moves = agents.map((agent) => [
    agent,
    agent === 'pacman' ? read(actions, step) : read(ghostActions, at++),
  ]);
  const { rewards, terminated, truncated } = env.step(Object.fromEntries(moves));
  return { reward: rewards.pacman ?? 0, isOver: terminated[agents[0]] || truncated[agents[0]] };
}

/** A moment of a playback. `env` is the live game: read it, and do not step it. */
export interface PlaybackStep {
  readonly env: Env | ParallelEnv;
  /** Pac-Man's reward for the step that led here. */
  readonly reward: number;
}

/** The start, and then the game after each step. Throws at the first step that differs from the record. */
export function* playReplay(source: Replay | string): Generator<PlaybackStep> {
  const { envId, options, seed, mazeId, variantId, state, snapshot, actions, ghostActions, checks, hash } =
    parseReplay(source);
  const env = ghostActions === undefined ? new Env(envId, options) : new ParallelEnv(envId, options);
  if (snapshot === undefined) env.reset({ seed, mazeId, variantId, state });
  else env.restore(fromBase64(snapshot));
  yield { env, reward: 0 };

  const diverged = (step: number, how: string): PacmanGymError =>
    new PacmanGymError(
      `The replay diverged at step ${step} of ${actions.length}: ${how}. ` +
        'It was edited, or made with another id or ghost mind of the same name.',
    );
  let wasOver = false;
  for (let step = 1; step <= actions.length; step++) {
    if (wasOver) throw diverged(step, 'the episode had already ended');
    const { reward, isOver } = playStep(env, step - 1, actions, ghostActions);
    wasOver = isOver;
    if (checkOf(env.stateHash()) !== checks.slice(2 * step - 2, 2 * step)) {
      throw diverged(step, 'the game is not in its recorded state');
    }
    yield { env, reward };
  }
  if (hashText(env.stateHash()) !== hash)
    throw diverged(actions.length, 'the last state is not the recorded one');
}

/** The start, and then each step, as scenes. */
export function* replayScenes(replay: Replay | string): Generator<Scene> {
  for (const { env } of playReplay(replay)) yield env.scene();
}

/** Plays a replay through, and throws where it diverges. */
export function verifyReplay(replay: Replay | string): { steps: number; score: number } {
  let steps = -1;
  let last: Env | ParallelEnv | undefined;
  for (const { env } of playReplay(replay)) [steps, last] = [steps + 1, env];
  return { steps, score: last?.scene().score ?? 0 };
}
