// A trained agent as one JSON file, which reads the same in Node and in a browser.
import crc32 from 'crc-32';
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import type { EnvOptions, Space } from '../../env/index.js';
import { FORMATS, fieldsOf, refuseNewer } from '../../env/core/stored.js';
import { validate } from '../../env/core/validate.js';
import type { Agent } from '../agent.js';
import { checksumOf, fingerprintOf } from '../fingerprint.js';
import { withoutGhostRewards } from '../game-choice.js';
import { ALGORITHM_NAMES, ALGORITHMS, type AlgorithmName } from './algorithms.js';
import { isFinitePolicy } from './finite.js';

const VERSION = 2;

export interface AgentFile {
  readonly algo: AlgorithmName;
  /** A Pac-Man's file has none. */
  readonly player?: 'ghosts';
  readonly envId: string;
  readonly envOptions: EnvOptions;
  readonly observationSpace: Space;
  /** How it was made. */
  readonly training: Readonly<Record<string, unknown>>;
  /** What the algorithm saved. */
  readonly policy: unknown;
}

const dictionary = z.record(z.string(), z.unknown());

const AGENT_FILE = z.object({
  algo: z.enum(ALGORITHM_NAMES),
  player: z.literal('ghosts').optional(),
  envId: z.string(),
  envOptions: dictionary,
  observationSpace: z.discriminatedUnion('type', [
    z.object({ type: z.literal('discrete'), n: z.number().min(1) }),
    z.object({
      type: z.literal('box'),
      shape: z.array(z.int().min(1)).min(1),
      dtype: z.enum(['float32', 'uint8']),
      low: z.number(),
      high: z.number(),
      channels: z.enum(['first', 'last']).optional(),
      names: z.array(z.string()).optional(),
    }),
  ]),
  training: dictionary,
  policy: z.unknown(),
});

export function formatAgentFile(file: AgentFile): string {
  const contents = JSON.parse(JSON.stringify(file)) as object;
  return `${JSON.stringify({ format: FORMATS.agent, version: VERSION, checksum: checksumOf(contents), ...contents })}\n`;
}

export function parseAgentFile(text: string): AgentFile {
  const fields = fieldsOf(
    text,
    () => 'It is damaged, or no agent file: it is not valid JSON. Get a fresh copy.',
  );
  const { format, version, checksum, ...contents } = fields;
  if (format !== FORMATS.agent) {
    throw new PacmanGymError(
      'It is not a pacman-gym agent. Use a training folder, or the agent.json in one.',
    );
  }
  refuseNewer('It', version, VERSION);
  // Version 1 summed the keys in the order written, `format` first. Once they are sorted, that sum cannot be made again.
  const isWhole =
    version === 1
      ? Object.keys(fields)[0] !== 'format' || checksum === crc32.str(JSON.stringify(contents)) >>> 0
      : version === VERSION && checksum === checksumOf(contents);
  if (!isWhole) {
    throw new PacmanGymError('It is damaged or was edited: its checksum does not match. Get a fresh copy.');
  }
  const file = validate(AGENT_FILE, contents, 'agent field') as AgentFile;
  if (isFinitePolicy(file.policy)) return file;
  throw new PacmanGymError(
    'Some of its weights are not finite: its training diverged. Train again with a lower learningRate.',
  );
}

/** Brings an agent file to life. A network runs on whichever backend TF.js is using. */
export async function readAgent(file: AgentFile, name: string = file.algo): Promise<Agent> {
  const { player = 'pacman', envId, envOptions, observationSpace, policy } = file;
  const algorithm = await ALGORITHMS[file.algo].load();
  return {
    ...(await algorithm.readPolicy(policy, observationSpace, player)),
    name,
    player,
    ...(player === 'ghosts' && { fingerprint: fingerprintOf(policy) }),
    envId,
    envOptions: withoutGhostRewards(envOptions),
    observationSpace,
  };
}
