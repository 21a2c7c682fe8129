// package.json pins 1.5.1, which has no types. 1.6.0 has them, but crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** Locks an open file until it is closed. Gives false if another has it locked. */
  export function tryLock(descriptor: number): boolean;
}
