// A batch's results as a reply's frames, or in shared memory. One agent or several, the order is the same.
import type { Info, VecStep } from '../../env/index.js';
import { Mailbox, mailboxBytes } from '../mailbox.js';
import { type Reply, RequestError } from '../protocol.js';
import { SharedMemory, sharedBytesOf } from '../shared-memory.js';
import type { Quota } from '../usage.js';

export class BatchReplies {
  private readonly infoTable: Int32Array;
  private readonly arrays: NodeJS.ArrayBufferView[];
  private readonly actionCount: number;
  private shared?: { readonly memory: SharedMemory; readonly mailbox: Mailbox };

  /** `agents` are the env's own arrays for each agent, which share their endings and infos. */
  constructor(
    private readonly agents: readonly VecStep[],
    private readonly infoKeys: readonly (keyof Info)[],
    private readonly stepGames: (actions: Uint8Array) => void,
  ) {
    const { terminated, truncated } = agents[0];
    this.actionCount = agents.length * terminated.length;
    this.infoTable = new Int32Array(infoKeys.length * terminated.length);
    this.arrays = [
      ...agents.map(({ observations }) => observations),
      ...agents.map(({ rewards }) => rewards),
      terminated,
      truncated,
      ...agents.map(({ actionMasks }) => actionMasks),
      this.infoTable,
    ];
  }

  get memoryBytes(): number {
    return this.infoTable.byteLength + (this.shared?.memory.bytes ?? 0);
  }

  /** What `share` would take. */
  get sharedBytes(): number {
    return sharedBytesOf(this.arrays, mailboxBytes(this.actionCount));
  }

  share(quota: Quota): Reply {
    if (!this.shared) {
      quota.require('memoryBytes', this.sharedBytes);
      const memory = new SharedMemory(this.arrays, mailboxBytes(this.actionCount));
      const mailbox = new Mailbox(memory, this.actionCount, (actions) => this.step(actions));
      this.shared = { memory, mailbox };
    }
    return { fields: this.shared.memory.description };
  }

  unshare(): void {
    this.shared?.memory.close();
    this.shared = undefined;
  }

  step(actions: Uint8Array): Reply {
    this.stepGames(actions);
    return this.reply(this.finalFrames());
  }

  stepMailbox(): Reply {
    if (this.shared) return this.shared.mailbox.reply();
    throw new RequestError('protocol', 'This session has no mailbox. Ask it to "share" first.');
  }

  afterStart(): Reply {
    return this.reply([]);
  }

  /**
   * The next call rewrites these arrays, which ZeroMQ sends by reference, and the shared memory. That is safe because
   * a client either reads a reply before its next request to the session, or has given that reply up.
   */
  private reply(frames: ArrayBufferView[]): Reply {
    const { infos, rewards } = this.agents[0];
    this.infoKeys.forEach((key, row) => this.infoTable.set(infos[key]!, row * rewards.length));
    if (!this.shared) return { lent: this.arrays, frames };
    const { memory, mailbox } = this.shared;
    // The client unpacks the small arrays while the observations are copied.
    memory.writeArrays(this.agents.length, this.arrays.length);
    mailbox.announceOutcome();
    memory.writeArrays(0, this.agents.length);
    return { frames };
  }

  /** In `same-step` mode, the last observations and infos of just the games that ended. */
  private finalFrames(): ArrayBufferView[] {
    const { terminated, truncated, finalInfos } = this.agents[0];
    if (!finalInfos) return [];
    const ended: number[] = [];
    for (let game = 0; game < terminated.length; game++) {
      if (terminated[game] | truncated[game]) ended.push(game);
    }
    if (ended.length === 0) return [];

    const observations = this.agents.map(({ finalObservations }) => {
      const { buffer, byteOffset, byteLength } = finalObservations!;
      const size = byteLength / terminated.length;
      return Buffer.concat(ended.map((game) => new Uint8Array(buffer, byteOffset + game * size, size)));
    });
    const infos = new Int32Array(this.infoKeys.length * ended.length);
    this.infoKeys.forEach((key, row) => {
      ended.forEach((game, column) => (infos[row * ended.length + column] = finalInfos[key]![game]));
    });
    return [...observations, infos];
  }
}
