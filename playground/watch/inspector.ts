// The panels and overlays that explain one step of a timeline.
import { ACTION_NAMES, type Scene } from 'pacman-gym';
import type { Overlay } from '../board/board.js';
import { actionArrows, caption, ghostTargets } from '../board/overlays.js';
import { Chart, COLORS } from '../ui/chart.js';
import { checkbox, panel, Readouts } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { type ObservationView, observationView } from './observation.js';
import type { Timeline } from './timeline.js';

/** A reward's figure floats over the board for this many steps. */
const REWARD_STEPS = 3;

const signed = new Intl.NumberFormat('en', { signDisplay: 'exceptZero', maximumFractionDigits: 2 });

/** Which overlays are on. The choice outlives the screen. */
const isOn = { Actions: true, 'Ghost targets': true, Observation: true, Reward: true };

export class Inspector {
  readonly switches: HTMLElement;
  readonly panels: Record<'Actions' | 'Reward' | 'Observation', HTMLElement>;
  private readonly bars = ACTION_NAMES.map((name) => ({
    name,
    bar: h('progress', { value: 0, ariaLabel: `Probability of ${name}` }),
    figure: h('span', { className: 'figure' }),
  }));
  private readonly decision = new Readouts(['Next action', 'Value']);
  private readonly rewards = new Readouts(['This step', 'So far']);
  private readonly returnChart: Chart;
  private readonly observationSlot = h('div');
  private observed?: { timeline: Timeline; view: ObservationView };

  constructor(signal: AbortSignal, onSwitch: () => void) {
    this.returnChart = new Chart({ title: 'Reward so far', color: COLORS.yellow }, signal);
    const bars = this.bars.flatMap(({ name, bar, figure }) => [h('span', {}, name), bar, figure]);
    this.panels = {
      Actions: panel('Actions', h('div', { className: 'bars' }, ...bars), this.decision.element),
      Reward: panel('Reward', this.rewards.element, this.returnChart.element),
      Observation: panel('Observation', this.observationSlot),
    };
    const switches = (Object.keys(isOn) as (keyof typeof isOn)[]).map((name) => {
      const apply = (checked: boolean): void => {
        isOn[name] = checked;
        if (name !== 'Ghost targets') this.panels[name].hidden = !checked;
      };
      apply(isOn[name]);
      return checkbox(name, isOn[name], (checked) => {
        apply(checked);
        onSwitch();
      });
    });
    this.switches = h('div', { className: 'switches', role: 'group', ariaLabel: 'Overlays' }, ...switches);
  }

  showStep(timeline: Timeline, step: number): void {
    const { frames, returns } = timeline;
    const frame = frames[step];
    const probabilities = probabilitiesAt(timeline, step);
    this.bars.forEach(({ bar, figure }, action) => {
      bar.value = probabilities[action];
      figure.textContent = `${Math.round(100 * probabilities[action])}%`;
    });
    this.decision.show({
      'Next action': ACTION_NAMES[frames[step + 1]?.action ?? -1] ?? '–',
      Value: frame.explanation?.value.toFixed(2) ?? '–',
    });
    if (isOn.Reward) {
      this.rewards.show({ 'This step': signed.format(frame.reward), 'So far': signed.format(returns[step]) });
      const past = returns.slice(0, step + 1);
      this.returnChart.show([...past.keys()], past);
    }
    if (isOn.Observation) this.viewFor(timeline).show(frame.observation());
  }

  /** `scene` is the picture at `position`, which may lie between two steps. */
  overlays(timeline: Timeline, position: number, scene: Scene): Overlay[] {
    const step = Math.floor(position);
    const overlays: Overlay[] = [];
    if (isOn['Ghost targets']) overlays.push(ghostTargets(scene));
    if (isOn.Actions) overlays.push(actionArrows(scene.pacman, probabilitiesAt(timeline, step)));
    if (!isOn.Reward) return overlays;
    // Only the latest is shown, since a row of dots would pile them up.
    for (let paid = step; paid > Math.max(0, step - REWARD_STEPS); paid--) {
      const { reward, scene: then } = timeline.frames[paid];
      if (reward === 0) continue;
      const color = reward > 0 ? COLORS.yellow : '#ff7a7a';
      // It stands to one side, clear of the arrows.
      const place = { x: Math.min(then.pacman.x + 1.4, then.maze.width - 1.5), y: then.pacman.y };
      return [...overlays, caption(signed.format(reward), place, color, (position - paid) / REWARD_STEPS)];
    }
    return overlays;
  }

  private viewFor(timeline: Timeline): ObservationView {
    if (this.observed?.timeline !== timeline) {
      this.observed = { timeline, view: observationView(timeline.episode.space) };
      this.observationSlot.replaceChildren(this.observed.view.element);
    }
    return this.observed.view;
  }
}

/** For a planner or a replay, which give no probabilities, the action taken counts as certain. */
function probabilitiesAt({ frames }: Timeline, step: number): ArrayLike<number> {
  return (
    frames[step].explanation?.probabilities ??
    ACTION_NAMES.map((_, action) => Number(action === frames[step + 1]?.action))
  );
}
