import type { Metrics, TrainerCheckpoint } from 'pacman-gym/agents/tfjs';
import type { Item } from '../library/items.js';
import { library } from '../library/library.js';
import { Slot } from '../library/slot.js';
import { showMessage } from '../ui/messages.js';
import type { Order, Report, RunRecord } from './protocol.js';
import { addressOf, gameToTrain, type Settings, settingsAt } from './settings.js';

const SAVE_EVERY_MS = 2000;

/** A training run and its worker. It goes on while other screens are open, and fires "change" as it does. */
export class Run extends EventTarget {
  /** A run is waiting if it was stored in mid-training, and this tab has not taken it up. */
  state: RunRecord['state'] | 'waiting';
  readonly history: Metrics[];
  /** The newest policy, as the text of its file. */
  agent?: string;
  readonly slot: Slot<'agent'>;
  private checkpoint?: TrainerCheckpoint;
  private worker?: Worker;
  private saveDue = 0;

  constructor(
    readonly settings: Settings,
    item?: Item<'agent'>,
  ) {
    super();
    const { text, run } = item?.content ?? {};
    this.slot = new Slot('agent', 'trained', item);
    this.state = !run || run.state === 'training' ? 'waiting' : run.state;
    [this.agent, this.checkpoint, this.history] = [text, run?.checkpoint, [...(run?.history ?? [])]];
  }

  /** The run that trained an agent of the library, at its last checkpoint. An agent from a file has none. */
  static of(item: Item<'agent'>): Run | undefined {
    return item.content.run && new Run(settingsAt(item.content.run.address), item);
  }

  get canResume(): boolean {
    return this.state !== 'training' && this.checkpoint !== undefined;
  }

  get isDeleted(): boolean {
    return this.slot.id !== undefined && !library.get('agent', this.slot.id);
  }

  start(): void {
    const { id, options } = gameToTrain(this.settings);
    // So that a second run with the same settings goes another way.
    const seed = library.list('agent').length;
    const order: Order = this.checkpoint
      ? { resume: this.checkpoint }
      : { env: id, envOptions: options, seconds: this.settings.seconds, seed };
    this.worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => this.receive(data);
    this.worker.onerror = ({ message }) =>
      this.receive({ error: message || 'Its worker did not load. Is the server still running?' });
    this.worker.postMessage(order);
    [this.state, this.saveDue] = ['training', 0];
    this.dispatchEvent(new Event('change'));
  }

  /** What it has learned so far is kept. */
  stop(state: 'stopped' | 'finished' = 'stopped'): void {
    if (this.state !== 'training') return;
    this.worker?.terminate();
    this.state = state;
    if (state === 'finished') this.checkpoint = undefined;
    this.save(state);
    this.dispatchEvent(new Event('change'));
  }

  private save(state: RunRecord['state']): void {
    const { agent: text, checkpoint, settings } = this;
    if (text === undefined || this.isDeleted) return;
    const run = { address: addressOf(settings), state, history: [...this.history], checkpoint };
    this.slot.save({ text, player: 'pacman', envId: settings.game.id, run });
    this.saveDue = performance.now() + SAVE_EVERY_MS;
  }

  private receive(report: Report): void {
    if ('error' in report) showMessage(`Training stopped. ${report.error}`);
    if ('error' in report || this.isDeleted) return this.stop();
    this.history.push(report.metrics);
    [this.agent, this.checkpoint] = [report.agent, report.checkpoint];
    if (report.metrics.progress === 1) return this.stop('finished');
    if (performance.now() >= this.saveDue) this.save('training');
    this.dispatchEvent(new Event('change'));
  }
}
