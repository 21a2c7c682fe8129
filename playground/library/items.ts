// What the library holds. Browsers store these shapes as they are, so a change to one needs a new `VERSION`.
import type { Replay } from 'pacman-gym';
import { z } from 'zod';
import type { Drawing } from '../editor/maze-document.js';
import type { RunRecord } from '../train/protocol.js';
import type { Address } from '../ui/address.js';

export const VERSION = 1;

export interface Contents {
  readonly drawing: Drawing;
  readonly agent: {
    /** Its agent.json. */
    readonly text: string;
    readonly player: 'pacman' | 'ghosts';
    readonly envId?: string;
    /** For an agent that was trained here. */
    readonly run?: RunRecord;
  };
  readonly replay: {
    readonly replay: Replay;
    /** For a game that was played here. One that the player has ended may still go on, unless it is over. */
    readonly play?: {
      readonly address: Address<'play'>;
      readonly score: number;
      readonly state: 'playing' | 'ended' | 'over';
    };
  };
}

export type Kind = keyof Contents;

const ITEM = z.object({
  version: z.literal(VERSION),
  id: z.string(),
  kind: z.enum(['drawing', 'agent', 'replay']),
  name: z.string(),
  isRenamed: z.boolean(),
  /** Changes with the content, and begins with the id of the tab that wrote it. */
  revision: z.string(),
  /** In milliseconds since 1970. */
  savedAt: z.number(),
  content: z.looseObject({}),
});

export type Item<K extends Kind = Kind> = Readonly<
  Omit<z.output<typeof ITEM>, 'kind' | 'content'> & { kind: K; content: Contents[K] }
>;

export const isItem = (stored: unknown): stored is Item => ITEM.safeParse(stored).success;

/** `crypto.randomUUID` is missing from a page that is served by plain HTTP, as in a classroom. */
export const randomId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
