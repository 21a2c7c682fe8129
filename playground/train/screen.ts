// Train: the settings of a run, its learning curves, and its policy at play.
import { Board } from '../board/board.js';
import { describe, startOf, titleOf } from '../games.js';
import { gameScreen } from '../play/screen.js';
import { Chart, COLORS, compact, percent } from '../ui/chart.js';
import { button, panel, Readouts, row } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { download } from '../ui/files.js';
import { clearMessage } from '../ui/messages.js';
import { goTo, type Screen } from '../ui/navigation.js';
import { watchScreen } from '../watch/screen.js';
import { previewRun } from './preview.js';
import { Run } from './run.js';
import { gameToTrain, rewardSliders, runFields, settings } from './settings.js';

const STATES = { training: 'Training on', finished: 'Finished on', stopped: 'Stopped on' };

/** The latest run. It outlives the screen. */
let run: Run | undefined;
let nextSeed = 0;

export const trainScreen: Screen = (signal) => ({ title: 'Train', element: new TrainView(signal).element });

class TrainView {
  readonly element: HTMLElement;
  private readonly board: Board;
  private readonly charts: Record<'meanScore' | 'clearRate' | 'meanReward', Chart>;
  private readonly figures = new Readouts(['Steps', 'Steps a second', 'Mean score', 'Clear rate']);
  private readonly status = h('p', { className: 'hint', role: 'status' });
  private readonly progress = h('progress', { value: 0, ariaLabel: 'Progress' });
  private readonly startButton = button('Start training', () => this.toggle(), 'primary');
  private readonly saveButton = button(
    'Download agent',
    () => run?.latest && download('agent.json', run.latest.text),
  );
  private readonly watchButton = button(
    'Watch it',
    () => run?.latest && goTo(watchScreen({ agent: run.latest.entry })),
  );
  private readonly huntButton = button('Hunt it', () => void this.hunt());
  private following = new AbortController();

  constructor(private readonly signal: AbortSignal) {
    this.board = new Board('The current policy at play', signal);
    this.charts = {
      meanScore: new Chart({ title: 'Mean score', color: COLORS.yellow }, signal),
      clearRate: new Chart({ title: 'Clear rate', color: COLORS.cyan, format: percent }, signal),
      meanReward: new Chart({ title: 'Mean reward', color: COLORS.pink }, signal),
    };
    const hint = (text: string): HTMLElement => h('p', { className: 'hint' }, text);
    const fields = runFields(() => run ?? this.board.show(startOf(settings.game)));
    const policy = panel(
      'Current policy',
      this.board.element,
      row(this.saveButton, this.watchButton, this.huntButton),
    );
    const charts = Object.values(this.charts).map(({ element }) => element);
    const curves = panel(
      'Learning curves',
      this.figures.element,
      ...charts,
      hint('Against steps, over the last 200 training games.'),
    );
    policy.classList.add('viewer');
    curves.classList.add('curves');
    this.element = h(
      'section',
      { className: 'lab train' },
      h('h1', { className: 'unseen' }, 'Train'),
      h(
        'div',
        { className: 'side' },
        panel('PPO run', ...fields, this.startButton, this.progress, this.status),
        panel('Rewards', rewardSliders(), hint('A change applies from the next run.')),
      ),
      policy,
      curves,
    );
    signal.addEventListener('abort', () => this.following.abort());
    this.follow();
  }

  private toggle(): void {
    if (run?.state === 'training') return run.stop();
    clearMessage();
    run = new Run(gameToTrain(), settings.seconds, nextSeed++);
    this.follow();
  }

  private follow(): void {
    this.following.abort();
    const { signal } = (this.following = new AbortController());
    if (run) previewRun(this.board, run, signal);
    else this.board.show(startOf(settings.game));
    run?.addEventListener('change', () => this.update(), { signal });
    this.update();
  }

  private update(): void {
    const history = run?.history ?? [];
    const now = history.at(-1);
    const steps = history.map(({ steps }) => steps);
    for (const name of ['meanScore', 'clearRate', 'meanReward'] as const)
      this.charts[name].show(
        steps,
        history.map((metrics) => metrics[name]),
      );
    const format = (numbers: Intl.NumberFormat, value?: number | null): string =>
      value == null ? '–' : numbers.format(value);
    this.figures.show({
      Steps: format(compact, now?.steps),
      'Steps a second': format(compact, now?.stepsPerSecond),
      'Mean score': now?.meanScore?.toFixed(0) ?? '–',
      'Clear rate': format(percent, now?.clearRate),
    });
    this.progress.value = now?.progress ?? 0;
    const status = run ? `${STATES[run.state]} ${titleOf(run.game)}.` : 'It all runs in this tab.';
    // A screen reader would repeat it at each report.
    if (status !== this.status.textContent) this.status.textContent = status;
    this.startButton.textContent = run?.state === 'training' ? 'Stop training' : 'Start training';
    this.saveButton.disabled = this.watchButton.disabled = !run?.latest;
    this.huntButton.disabled = !run?.latest || describe(run.game.id).agents.length < 2;
  }

  private async hunt(): Promise<void> {
    if (!run?.latest) return;
    const { game } = run;
    const pacman = await run.latest.entry.load();
    if (!this.signal.aborted) goTo(gameScreen({ game, pacman, ghost: 'human' }));
  }
}
