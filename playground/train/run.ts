import type { Metrics } from 'pacman-gym/agents/tfjs';
import { type AgentEntry, addAgent } from '../agent-registry.js';
import type { GameChoice } from '../games.js';
import { showMessage } from '../ui/messages.js';
import type { Order, Report } from './protocol.js';

let runs = 0;

/** A training run in its worker. It goes on while other screens are open, and fires "change" as it does. */
export class Run extends EventTarget {
  readonly history: Metrics[] = [];
  state: 'training' | 'finished' | 'stopped' = 'training';
  /** The newest policy, which is also offered on the other screens. */
  latest?: { readonly text: string; readonly entry: AgentEntry };
  private readonly name = `trained-${++runs}`;
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

  constructor(
    readonly game: GameChoice,
    seconds: number,
    seed: number,
  ) {
    super();
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => this.receive(data);
    this.worker.onerror = ({ message }) =>
      this.receive({ error: message || 'Its worker did not load. Is the server still running?' });
    this.worker.postMessage({ env: game.id, envOptions: game.options, seconds, seed } satisfies Order);
  }

  /** What it has learned so far is kept. */
  stop(state: Run['state'] = 'stopped'): void {
    if (this.state !== 'training') return;
    this.worker.terminate();
    this.state = state;
    this.dispatchEvent(new Event('change'));
  }

  private receive(report: Report): void {
    if ('error' in report) {
      showMessage(`Training stopped. ${report.error}`);
      return this.stop();
    }
    this.history.push(report.metrics);
    this.latest = { text: report.agent, entry: addAgent(this.name, report.agent) };
    if (report.metrics.progress < 1) this.dispatchEvent(new Event('change'));
    else this.stop('finished');
  }
}
