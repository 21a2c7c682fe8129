// Train: the settings of a run, its learning curves, and its policy at play.
import { agentEntryOf } from '../agent-registry.js';
import { Board } from '../board/board.js';
import { describe, type GameChoice, isOnOffer, isSameGame, startOf, titleOf } from '../games.js';
import { library } from '../library/library.js';
import type { Address } from '../ui/address.js';
import { Chart, COLORS, compact, percent } from '../ui/chart.js';
import { button, hint, panel, Readouts, row } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { download } from '../ui/files.js';
import { clearMessage, showNotice } from '../ui/messages.js';
import { goTo, refreshAddress } from '../ui/navigation.js';
import type { Screen, View } from '../ui/view.js';
import { previewRun } from './preview.js';
import { Run } from './run.js';
import { addressOf, rewardSliders, runFields, type Settings, settingsAt } from './settings.js';

const STATES = {
  training: 'Training on',
  finished: 'Finished on',
  stopped: 'Stopped on',
  waiting: 'Left unfinished on',
};

/** The run on show. It outlives the screen, and stays for as long as it trains. */
let run: Run | undefined;

export const trainScreen: Screen<'train'> = (address, signal) => {
  const isBare = Object.keys(address).every((name) => name === 'screen' || name === 'kept');
  const asked = isBare ? undefined : settingsAt(address);
  const named = library.get('agent', address.kept);
  if (run?.isDeleted) {
    run.stop();
    run = undefined;
  }
  if (run?.state === 'training') {
    if (named && named.id !== run.slot.id)
      showNotice(`"${run.slot.name}" is still training. Stop it to see the curves of "${named.name}".`);
  } else if (named) {
    run = Run.of(named);
    // It was cut off, as by a reload.
    if (run?.state === 'waiting') run.start();
  } else {
    run = earlierRun(asked?.game);
  }
  return new TrainView(asked ?? run?.settings ?? settingsAt(address), signal);
};

/** This tab's last run, or else the latest unfinished one. That one waits, since another tab may be at work on it. */
function earlierRun(game?: GameChoice): Run | undefined {
  const unfinished = library
    .list('agent')
    .filter(({ content: { run, envId = '' } }) => run?.checkpoint && isOnOffer(envId));
  return [run, ...unfinished.map(Run.of)].find(
    (other) => other && (!game || isSameGame(other.settings.game, game)),
  );
}

class TrainView implements View {
  readonly title = 'Train';
  readonly element: HTMLElement;
  private readonly board: Board;
  private readonly charts: Record<'meanScore' | 'clearRate' | 'meanReward', Chart>;
  private readonly figures = new Readouts(['Steps', 'Steps a second', 'Mean score', 'Clear rate']);
  private readonly status = h('p', { className: 'hint', role: 'status' });
  private readonly progress = h('progress', { value: 0, ariaLabel: 'Progress' });
  private readonly startButton = button('Start training', () => this.toggle(), 'primary');
  private readonly resumeButton = button('Resume', () => run?.start());
  private readonly saveButton = button(
    'Download agent',
    () => run?.agent && download('agent.json', run.agent),
  );
  private readonly watchButton = button('Watch it', () => goTo({ screen: 'watch', agent: agentOfRun() }));
  private readonly huntButton = button('Hunt it', () =>
    goTo({ screen: 'play', agent: agentOfRun(), ghosts: 'human', ...run?.settings.game.address }),
  );
  private following = new AbortController();

  constructor(
    private settings: Settings,
    signal: AbortSignal,
  ) {
    this.board = new Board('The current policy at play', signal);
    this.charts = {
      meanScore: new Chart({ title: 'Mean score', color: COLORS.yellow }, signal),
      clearRate: new Chart({ title: 'Clear rate', color: COLORS.cyan, format: percent }, signal),
      meanReward: new Chart({ title: 'Mean reward', color: COLORS.pink }, signal),
    };
    const onChange = (changes: Partial<Settings>): void => {
      this.settings = { ...this.settings, ...changes };
      if (!run) this.board.show(startOf(this.settings.game));
      refreshAddress();
    };
    const controls = [...runFields(settings, onChange), row(this.resumeButton, this.startButton)];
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
        panel('PPO run', ...controls, this.progress, this.status),
        panel('Rewards', rewardSliders(settings, onChange), hint('A change applies from the next run.')),
      ),
      policy,
      curves,
    );
    signal.addEventListener('abort', () => this.following.abort());
    this.follow();
  }

  address(): Address {
    return { ...addressOf(this.settings), kept: run?.state === 'waiting' ? undefined : run?.slot.id };
  }

  link(): Address {
    return addressOf(this.settings);
  }

  private toggle(): void {
    if (run?.state === 'training') return run.stop();
    clearMessage();
    run = new Run(this.settings);
    run.start();
    this.follow();
  }

  private follow(): void {
    this.following.abort();
    const { signal } = (this.following = new AbortController());
    if (run) previewRun(this.board, run, signal);
    else this.board.show(startOf(this.settings.game));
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
    const status = run ? `${STATES[run.state]} ${titleOf(run.settings.game)}.` : 'It all runs in this tab.';
    // A screen reader would repeat it at each report.
    if (status !== this.status.textContent) this.status.textContent = status;
    this.startButton.textContent = run?.state === 'training' ? 'Stop training' : 'Start training';
    this.resumeButton.hidden = !run?.canResume;
    this.saveButton.disabled = this.watchButton.disabled = !run?.agent;
    this.huntButton.disabled = !run?.agent || describe(run.settings.game.id).agents.length < 2;
    refreshAddress();
  }
}

function agentOfRun(): string | undefined {
  const item = library.get('agent', run?.slot.id);
  return item && agentEntryOf(item).reference;
}
