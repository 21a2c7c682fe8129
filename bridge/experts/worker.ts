// A planner's thread. It is the only part of the server that loads agents, and with them TF.js.
import { parentPort, workerData } from 'node:worker_threads';
import { solve, SOLVE_DEFAULTS } from '../../agents/solve/solve.js';
import { Setup } from '../../env/config/setup.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { loadOwnParts, type OwnParts } from '../../env/threads/own-parts.js';
import { describeError, type Reply } from '../protocol.js';
import { agentNamed } from './agents.js';
import type { Job, SolveJob } from './jobs.js';
import { type Match, startMatch } from './match.js';
import { Mirrors } from './mirror.js';

export interface Order {
  readonly job: Job;
  /** What the server's limit leaves for it. */
  readonly memoryLimit: number;
}

export interface Answer {
  readonly reply?: Reply;
  readonly error?: ReturnType<typeof describeError>;
  readonly keptBytes: number;
  readonly isMidMatch: boolean;
}

/** The most that the solver's tables take for each of `maxStates`, by the bounds in agents/solve/mdp.ts. */
const SOLVE_BYTES_A_STATE = 1200;

const mirrors = new Mirrors();
let match: Match | undefined;

const matchBytes = (): number => Math.ceil(match?.run.memoryBytes ?? 0);

async function perform({ job, memoryLimit }: Order): Promise<Reply> {
  if (job.kind === 'actions') return mirrors.actions(job, memoryLimit - matchBytes());
  const room = Math.max(1, memoryLimit - mirrors.memoryBytes);
  if (job.kind === 'solve') return { fields: await solveGame(job, room - matchBytes()) };
  if (job.kind === 'evaluate') match = await startMatch(job, room);
  if (!match) throw new PacmanGymError('No evaluation is waiting for actions. Start one with "evaluate".');
  if (job.kind === 'step') await match.step(job.actions);
  const { fields, frames } = await match.playOn();
  const reply = { fields: { ...fields, ...(job.kind === 'evaluate' && match.description) }, frames };
  if (match.run.done) match = undefined;
  return reply;
}

async function solveGame(job: SolveJob, memoryLimit: number): Promise<object> {
  const { env, options, maxStates = SOLVE_DEFAULTS.maxStates } = job;
  const mostStates = Math.floor(memoryLimit / SOLVE_BYTES_A_STATE);
  if (maxStates > mostStates) {
    throw new PacmanGymError(
      `The server has memory for ${mostStates} states, and maxStates is ${maxStates}. ` +
        'Lower it, or start "pacman-gym serve" with a higher --max-memory.',
    );
  }
  const agents = await Promise.all(job.agents.map(agentNamed));
  const { value, discount, states, exactValue } = solve(env, { options, maxStates, discount: job.discount });
  const agentValues = [];
  for (const agent of agents) agentValues.push(await exactValue(agent));
  return { value, discount, states, agentValues, warnings: new Setup(env, options).warnings };
}

async function answer(order: Order): Promise<void> {
  const outcome = await perform(order).then(
    (reply) => ({ reply }),
    (error: unknown) => ({ error: describeError(error) }),
  );
  const keptBytes = mirrors.memoryBytes + matchBytes();
  parentPort?.postMessage({ ...outcome, keptBytes, isMidMatch: match !== undefined } satisfies Answer);
}

await loadOwnParts(workerData as OwnParts);
parentPort?.on('message', (order: Order) => void answer(order));
