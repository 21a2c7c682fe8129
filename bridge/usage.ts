// What the clients hold of the server's limits.
import type { Limits } from './limits.js';
import { RequestError } from './protocol.js';
import type { UnreadReplies } from './unread-replies.js';

/** What options take once parsed, as measured on the worst case, a long list of points. */
export const HEAP_BYTES_PER_JSON_BYTE = 20;

const RESOURCES = ['sessions', 'games', 'memoryBytes', 'threads'] as const;
type Resource = (typeof RESOURCES)[number];

/** What the server's limits leave for a new session or a report. */
export interface Quota {
  readonly memoryBytes: number;
  /** Refuses what would pass a limit. To be called before anything is allocated. */
  require(resource: Resource, amount: number): void;
}

export class Usage {
  readonly total: Record<Resource, number> = { sessions: 0, games: 0, memoryBytes: 0, threads: 0 };
  private readonly holdings = new Map<object, Partial<Usage['total']>>();

  constructor(
    private readonly limits: Limits,
    private readonly unread: UnreadReplies,
  ) {}

  get freeBytes(): number {
    return this.limits.memoryBytes - this.total.memoryBytes - this.unread.bytes;
  }

  /** Records what a session or a planner holds now, in place of what it held before. */
  hold(holder: object, amounts: Partial<Usage['total']>): void {
    const before = this.holdings.get(holder);
    for (const resource of RESOURCES)
      this.total[resource] += (amounts[resource] ?? 0) - (before?.[resource] ?? 0);
    this.holdings.set(holder, amounts);
  }

  release(holder: object): void {
    this.hold(holder, {});
    this.holdings.delete(holder);
  }

  quota(takenBytes = 0): Quota {
    this.require('memoryBytes', takenBytes + 1);
    return {
      memoryBytes: this.freeBytes - takenBytes,
      require: (resource, amount) => this.require(resource, amount),
    };
  }

  require(resource: Resource, amount: number): void {
    const isMemory = resource === 'memoryBytes';
    const [used, limit] = [this.total[resource] + (isMemory ? this.unread.bytes : 0), this.limits[resource]];
    if (used + amount <= limit) return;
    const noun = isMemory ? 'bytes of memory' : resource;
    throw new RequestError(
      'limit',
      `The server allows ${limit} ${noun} and ${used} are in use, so it has no room for ${amount} more. ` +
        'Close some envs, ask for less, or start "pacman-gym serve" with a higher limit.',
    );
  }
}
