import type { AgentEntry } from '../agent-registry.js';
import type { Address, ScreenName } from './address.js';

export interface View {
  readonly title: string;
  readonly element: HTMLElement;
  /** Where the user has got to within the screen. Call `refreshAddress` when it changes. */
  address?(): Address;
  /** What "Copy link" copies. A view without it has no such button. */
  link?(): Address;
  /** `key` is from `keyOf`. Returns whether it was bound to anything. The view comes before Q and M. */
  onKey?(key: string, event: KeyboardEvent): boolean;
  /** The same, for a key pressed with Ctrl or Cmd. */
  onShortcut?(key: string, event: KeyboardEvent): boolean;
  /** These take a file that was dropped in, which otherwise opens a screen of its own. */
  onAgent?(agent: AgentEntry): void;
  onMaze?(name: string, text: string): void;
}

/** Builds the view at an address, anew each time, or throws if it cannot. `signal` aborts when the view is left. */
export type Screen<Name extends ScreenName> = (
  address: Address<Name>,
  signal: AbortSignal,
) => View | Promise<View>;

export type Screens = { readonly [Name in ScreenName]: Screen<Name> };
