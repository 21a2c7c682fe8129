// Every thread builds the same learner over one shared memory. The main thread runs it, and hands out its jobs.
import type { Workers } from '../training/learner.js';

export interface Request {
  readonly job: number;
  readonly parts: number;
  readonly args: unknown;
}

/** Runs parts 0 to `parts - 1` of a job at once, and gives their results in that order. */
export type Job<Args, Result> = (parts: number, args: Args) => Result[];

export class Threads {
  private readonly jobs: ((part: number, args: never) => unknown)[] = [];

  /** `index` is that of the thread which holds this object. Only thread 0 has `workers`. */
  constructor(
    readonly count = 1,
    readonly index = 0,
    private readonly workers?: Workers,
  ) {}

  /** Thread t does parts t, t + count and so on. Every thread must define the same jobs in the same order. */
  define<Args = void, Result = void>(doPart: (part: number, args: Args) => Result): Job<Args, Result> {
    const job = this.jobs.push(doPart) - 1;
    return (parts, args) => {
      const request = { job, parts, args };
      const busy = Math.min(parts, this.count);
      for (let thread = 1; thread < busy; thread++) this.workers?.post(thread, request);
      const results = [this.serve(request)];
      for (let thread = 1; thread < busy; thread++) results.push(this.workers?.finish(thread) as unknown[]);
      return Array.from(
        { length: parts },
        (_, part) => results[part % busy][Math.floor(part / busy)] as Result,
      );
    };
  }

  /** Does this thread's parts of a job. */
  serve({ job, parts, args }: Request): unknown[] {
    const results = [];
    for (let part = this.index; part < parts; part += this.count)
      results.push(this.jobs[job](part, args as never));
    return results;
  }
}

/** Part `part` of the stretch from `first` to `end`, when it is cut into `parts` that are as equal as can be. */
export function cut(first: number, end: number, part: number, parts: number): [first: number, end: number] {
  const edge = (index: number): number => first + Math.floor((index * (end - first)) / parts);
  return [edge(part), edge(part + 1)];
}
