// A batch's results as a reply's frames, or in shared memory. One agent or several, the order is the same.
import type { Info, VecStep } from '../../env/index.js';
import type { Reply } from '../protocol.js';
import { SharedMemory, sharedBytesOf } from '../shared-memory.js';
import type { Quota } from '../usage.js';

export class BatchReplies {
  private readonly infoTable: Int32Array;
  private readonly arrays: NodeJS.ArrayBufferView[];
  private shared?: SharedMemory;

  /** `agents` are the env's own arrays for each agent, which share their endings and infos. */
  constructor(
    private readonly agents: readonly VecStep[],
    private readonly infoKeys: readonly (keyof Info)[],
  ) {
    const { terminated, truncated } = agents[0];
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
    return this.infoTable.byteLength + (this.shared?.bytes ?? 0);
  }

  /** What `share` would take. */
  get sharedBytes(): number {
    return sharedBytesOf(this.arrays);
  }

  share(quota: Quota): Reply {
    if (!this.shared) quota.require('memoryBytes', this.sharedBytes);
    this.shared ??= new SharedMemory(this.arrays);
    return { fields: this.shared.description };
  }

  unshare(): void {
    this.shared?.close();
    this.shared = undefined;
  }

  afterStep(): Reply {
    return this.reply(this.finalFrames());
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
    this.shared.write();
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
