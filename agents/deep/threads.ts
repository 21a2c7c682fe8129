// Every thread builds the same learner over one shared memory. The main thread runs it, and hands out its jobs.
import type { Workers } from '../training/learner.js';

export interface Request {
  readonly job: number;
  readonly parts: number;
  /** How many threads share them. Thread t does parts t, t + busy, and so on. */
  readonly busy: number;
  readonly args: unknown;
}

/** Runs parts 0 to `parts - 1` of a job at once, and gives their results in that order. */
export type Job<Args, Result> = (parts: number, args: Args) => Result[];

/** Time that the workers have saved counts against later waits for them, up to this many milliseconds. */
const MAX_CREDIT_MS = 20;
/** Past that, the main thread works alone for this many times as long as it has lost. */
const BACK_OFF = 20;

/** Every thread must define the same jobs, in the same order. */
export class Threads {
  private readonly jobs: ((part: number, args: never) => unknown)[] = [];
  private credit = MAX_CREDIT_MS;
  private aloneUntil = 0;

  /** `index` is that of the thread which holds this object. Only thread 0 has `workers`. */
  constructor(
    readonly count = 1,
    readonly index = 0,
    private readonly workers?: Workers,
  ) {}

  /** A job whose part t belongs to thread t. */
  defineOwned<Args = void, Result = void>(doPart: (part: number, args: Args) => Result): Job<Args, Result> {
    const job = this.jobs.push(doPart) - 1;
    return (parts, args) => {
      const request = { job, parts, busy: parts, args };
      return this.finish(request, this.start(request)) as Result[];
    };
  }

  /**
   * A job whose parts any thread can do. Where other programs have the cores, a worker may take far longer to be given
   * one than its parts take. The main thread then does them all for a while.
   */
  define<Args = void, Result = void>(doPart: (part: number, args: Args) => Result): Job<Args, Result> {
    const job = this.jobs.push(doPart) - 1;
    return (parts, args) => {
      const began = performance.now();
      const request = { job, parts, busy: began < this.aloneUntil ? 1 : Math.min(parts, this.count), args };
      const own = this.start(request);
      const worked = performance.now() - began;
      const results = this.finish(request, own);
      if (request.busy > 1) this.noteSaving(request.busy * worked - (performance.now() - began));
      return results as Result[];
    };
  }

  /** Does this thread's parts of a job. */
  serve({ job, parts, busy, args }: Request): unknown[] {
    const results = [];
    for (let part = this.index; part < parts; part += busy) results.push(this.jobs[job](part, args as never));
    return results;
  }

  private start(request: Request): unknown[] {
    for (let thread = 1; thread < request.busy; thread++) this.workers?.post(thread, request);
    return this.serve(request);
  }

  private finish({ parts, busy }: Request, own: unknown[]): unknown[] {
    if (busy === 1) return own;
    const results = [own];
    for (let thread = 1; thread < busy; thread++) results.push(this.workers?.finish(thread) as unknown[]);
    return Array.from({ length: parts }, (_, part) => results[part % busy][Math.floor(part / busy)]);
  }

  private noteSaving(milliseconds: number): void {
    const credit = this.credit + milliseconds;
    if (credit < 0) this.aloneUntil = performance.now() + Math.min(-BACK_OFF * credit, 1000);
    this.credit = Math.min(Math.max(credit, 0), MAX_CREDIT_MS);
  }
}

/** Part `part` of the stretch from `first` to `end`, when it is cut into `parts` that are as equal as can be. */
export function cut(first: number, end: number, part: number, parts: number): [first: number, end: number] {
  const edge = (index: number): number => first + Math.floor((index * (end - first)) / parts);
  return [edge(part), edge(part + 1)];
}
